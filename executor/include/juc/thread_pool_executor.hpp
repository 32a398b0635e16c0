// Java's ThreadPoolExecutor. Safe from any thread.
//
// A task starts a new worker while the pool is below its core size; otherwise it is queued; if the
// queue refuses, it starts a worker up to the maximum size; otherwise it is rejected.
//
// Unlike Java's, the hooks are functions that you pass in, and the pool has a destructor. That
// shuts down and waits for the running and queued tasks, through interrupts, and cancels the
// futures of tasks that no worker will ever take. On one of the pool's own threads it does not
// wait: the workers finish the queue by themselves. Like any object, the pool must outlive the
// calls made on it from other threads, and `execute` may return after its task has run.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "juc/executor_service.hpp"
#include "juc/queues.hpp"
#include "juc/rejection_policies.hpp"
#include "juc/thread.hpp"

namespace juc {

namespace detail {
class Pool;
}

// A pool only ever moves down this list.
enum class RunState : std::uint32_t {
  kRunning,     // takes new tasks
  kShutdown,    // only finishes those that it has
  kStop,        // starts no queued task, and has interrupted the running ones
  kTidying,     // has no workers left, and is in the `terminated` hook
  kTerminated,  // that hook has returned
};

// Each may be left empty. An exception from one of the first two ends the worker, as a task's does.
struct Hooks {
  std::function<void(const Task&)> before_execute{};
  // The exception that escaped the task, or null. A future's exception stays in the future.
  std::function<void(const Task&, const std::exception_ptr&)> after_execute{};
  std::function<void()> terminated{};
};

struct PoolOptions {
  int core_pool_size = 1;
  std::optional<int> maximum_pool_size{};  // none: the core size
  Duration keep_alive = std::chrono::seconds(60);
  std::unique_ptr<BlockingQueue> queue = std::make_unique<LinkedBlockingQueue>();
  ThreadFactory thread_factory = default_thread_factory();
  RejectedExecutionHandler handler = AbortPolicy();
  Hooks hooks{};
};

// The constructor and the setters throw IllegalArgumentException where Java's do, and for null.
class ThreadPoolExecutor : public virtual ExecutorService {
 public:
  explicit ThreadPoolExecutor(PoolOptions options);
  ~ThreadPoolExecutor() override;

  void execute(Task task) override;
  // `execute` without the rejection handler: false leaves the task with the caller.
  virtual bool try_execute(Task& task);

  void shutdown() override;
  std::vector<Task> shutdown_now() override;
  bool await_termination(Duration timeout) override;
  RunState get_run_state() const;
  bool is_shutdown() const override;
  bool is_terminating() const;
  bool is_terminated() const override;

  bool prestart_core_thread();
  int prestart_all_core_threads();

  BlockingQueue& get_queue() const;
  // Takes a task or a future out of the queue, without cancelling it.
  bool remove(Ticket ticket);
  bool remove(const AnyFuture& future);  // O(log n) on a scheduled pool
  // Takes every cancelled future out of the queue.
  void purge();

  int get_core_pool_size() const;
  void set_core_pool_size(int size);
  int get_maximum_pool_size() const;
  void set_maximum_pool_size(int size);
  Duration get_keep_alive_time() const;
  void set_keep_alive_time(Duration keep_alive);
  bool allows_core_thread_time_out() const;
  void allow_core_thread_time_out(bool allow);
  ThreadFactory get_thread_factory() const;
  void set_thread_factory(ThreadFactory factory);
  RejectedExecutionHandler get_rejected_execution_handler() const;
  void set_rejected_execution_handler(RejectedExecutionHandler handler);

  // Exact when the pool is at rest, and approximate while work is in flight.
  int get_pool_size() const;
  int get_active_count() const;
  int get_largest_pool_size() const;
  std::int64_t get_task_count() const;
  std::int64_t get_completed_task_count() const;
  // The count that admission compares with the core and maximum sizes. Takes no lock.
  int get_worker_count() const;

 protected:
  ThreadPoolExecutor(std::in_place_t, std::shared_ptr<detail::Pool> pool);

  // What the destructor does. A derived class whose members or overrides are used by tasks calls
  // it first in its own destructor.
  void close() noexcept;
  void reject(Task task);
  const std::shared_ptr<detail::Pool>& pool() const { return pool_; }

 private:
  void abandon_unlisted_tasks() override;

  const std::shared_ptr<detail::Pool> pool_;
};

}  // namespace juc
