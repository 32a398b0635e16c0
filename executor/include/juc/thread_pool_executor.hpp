/// @file
/// Java's ThreadPoolExecutor, with its options, hooks and statistics.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "juc/executor_service.hpp"
#include "juc/queues.hpp"
#include "juc/rejection_policies.hpp"
#include "juc/thread.hpp"

namespace juc {

namespace detail {
class Pool;
}

/// Where a pool is in its life. It only ever moves down this list.
enum class RunState : std::uint32_t {
  kRunning,     ///< Takes new tasks.
  kShutdown,    ///< Only finishes those that it has.
  kStop,        ///< Starts no queued task, and has interrupted the running ones.
  kTidying,     ///< Has no workers left, and is in the `terminated` hook.
  kTerminated,  ///< That hook has returned.
};

/// Functions that a pool calls, in place of Java's protected methods. Each may be left empty.
///
/// before_execute and after_execute run on the task's worker, so on several threads at once. An
/// exception from either ends the worker, as a task's does.
struct Hooks {
  /// Runs before each task. If it throws, neither the task nor after_execute runs.
  std::function<void(const Task&)> before_execute{};
  /// Runs after each task, with the exception that escaped it, or null. A future's exception stays
  /// in the future.
  std::function<void(const Task&, const std::exception_ptr&)> after_execute{};
  /// Runs once, under the pool's lock, on the thread that finds the shut-down pool finished. It may
  /// call the pool, but must not wait for another thread that does.
  std::function<void()> terminated{};
};

/// The settings of a new ThreadPoolExecutor, whose constructor checks them.
struct PoolOptions {
  /// How many workers the pool starts before it queues, and keeps when they are idle.
  int core_pool_size = 1;
  /// The most workers at once. If it is not set, the core size.
  std::optional<int> maximum_pool_size{};
  /// How long a worker above the core size waits for a task before it leaves.
  Duration keep_alive = std::chrono::seconds(60);
  /// Where tasks wait for a worker. The default is unbounded, so the pool never needs its maximum
  /// size.
  std::unique_ptr<BlockingQueue> queue = std::make_unique<LinkedBlockingQueue>();
  /// Describes each worker's thread.
  ThreadFactory thread_factory = default_thread_factory();
  /// Gets each task that the pool cannot take, because it is full or shut down.
  RejectedExecutionHandler handler = AbortPolicy();
  /// Called around each task, and at termination.
  Hooks hooks{};
  /// If set, wraps each task once, on the thread that submits it, say to carry a logging context
  /// to the worker. The task keeps its ticket, label and future.
  TaskDecorator task_decorator{};
  /// For to_string and rejections. If empty, the prefix of a named_thread_factory, less any
  /// "-thread" at its end, or else "pool".
  std::string name{};
};

/// A pool's counts, read together. See the getters of ThreadPoolExecutor that have these names.
struct PoolStatistics {
  RunState run_state = RunState::kRunning;  ///< See get_run_state.
  int pool_size = 0;                        ///< Workers, busy or idle.
  int active_count = 0;                     ///< Workers that are not waiting for a task.
  int largest_pool_size = 0;                ///< The most workers at once.
  int queue_size = 0;                       ///< Queued tasks.
  std::int64_t completed_task_count = 0;    ///< Tasks that workers have finished with.
  std::int64_t task_count = 0;              ///< Completed, running and queued tasks together.
};

/// Runs tasks on a pool of worker threads, as Java's class does. Safe from any thread.
///
/// A task starts a new worker while the pool is below its core size; otherwise it is queued; if the
/// queue refuses, it starts a worker up to the maximum size; otherwise it is rejected.
///
/// An exception that escapes a task ends its worker: it goes to the thread's uncaught exception
/// handler, and the pool starts another worker unless it is shut down with nothing left to run.
///
/// Unlike Java's, the hooks are functions that you pass in, and the pool has a destructor. Like any
/// object, the pool must outlive the calls made on it from other threads, and `execute` may return
/// after its task has run.
///
/// A setter that throws IllegalArgumentException changes nothing. Each checks against the other
/// settings as they are at that moment, so make related changes from one thread. The counts of
/// workers and tasks are exact when the pool is at rest, and approximate while work is in flight.
///
/// What a thread did before it submitted a task happens before the task starts. What the workers
/// did in tasks and hooks happens before any call that finds the pool terminated. The pool does not
/// order tasks that run on different workers.
///
/// Besides what each call lists:
/// - One that needs memory throws std::bad_alloc. Stopping and destroying a pool need none.
/// - One that starts a worker throws what the thread factory throws, or ThreadStartException.
/// - One that lets a shut-down pool terminate, such as shutdown, remove or purge, runs the
///   `terminated` hook and throws what that throws. The pool terminates all the same.
class ThreadPoolExecutor : public virtual ExecutorService {
 public:
  /// A running pool, with no thread yet. Throws IllegalArgumentException unless 0 <= core size <=
  /// maximum size, the maximum is at least 1, the keep-alive is not negative, and the queue,
  /// factory and handler are set.
  explicit ThreadPoolExecutor(PoolOptions options);
  /// Shuts down and waits for the running and queued tasks, through interrupts. It cancels the
  /// futures of tasks that no worker will ever take. On one of the pool's own threads it does not
  /// wait: the workers finish the queue by themselves.
  ~ThreadPoolExecutor() override;

  /// Gives the task to a new worker or to the queue. If the pool is full or shut down, calls the
  /// rejection handler and throws what that throws: by default RejectedExecutionException. Throws
  /// IllegalArgumentException for an empty task.
  ///
  /// If the task is queued and the pool has no worker and fails to start one, the task stays queued
  /// until a later call starts one, even if this call throws.
  void execute(Task task) override;
  /// `execute` without the rejection handler: false leaves the task with the caller.
  virtual bool try_execute(Task& task);

  void shutdown() override;
  std::vector<Task> shutdown_now() override;
  bool await_termination(Duration timeout) override;

  /// Where the pool is in its life. Takes no lock and never throws.
  RunState get_run_state() const;
  /// True once shutdown() or shutdown_now() has taken effect. Takes no lock and never throws.
  bool is_shutdown() const override;
  /// True if it is shut down, but not yet terminated. Takes no lock and never throws.
  bool is_terminating() const;
  /// As ExecutorService::is_terminated. Takes no lock and never throws.
  bool is_terminated() const override;

  /// Starts a worker that waits for tasks. False if the core size is reached, the factory declines,
  /// or the pool is shut down and has nothing left to run.
  bool prestart_core_thread();
  /// Repeats prestart_core_thread() until it is false, and returns how many workers it started.
  int prestart_all_core_threads();

  /// The pool's own queue, valid as long as the pool. A task that you add directly starts no worker
  /// and is not checked against shutdown.
  BlockingQueue& get_queue() const;
  /// Takes a task or a future out of the queue, without cancelling it. False if it is not queued,
  /// as when a worker has taken it.
  bool remove(Ticket ticket);
  /// As remove(Ticket), for the task of this future. O(log n) on a scheduled pool.
  bool remove(const AnyFuture& future);
  /// Takes every cancelled future out of the queue.
  void purge();

  /// How many workers the pool starts before it queues, and keeps when they are idle.
  int get_core_pool_size() const;
  /// Sets the core size. Raising it starts workers for queued tasks. After lowering it, the extra
  /// workers leave once they have been idle for the keep-alive. Throws IllegalArgumentException if
  /// `size` is negative or above the maximum.
  void set_core_pool_size(int size);

  /// The size up to which the pool starts workers for tasks that its queue refuses.
  int get_maximum_pool_size() const;
  /// Sets the maximum size. Workers above it leave as soon as they have no task; no task is
  /// interrupted. Throws IllegalArgumentException if `size` is below 1 or below the core size.
  void set_maximum_pool_size(int size);

  /// How long a worker above the core size waits for a task before it leaves.
  Duration get_keep_alive_time() const;
  /// Sets the keep-alive. A shorter time restarts the waits of idle workers; a longer one applies
  /// from their next wait. Throws IllegalArgumentException if it is negative, or zero while core
  /// threads may time out.
  void set_keep_alive_time(Duration keep_alive);

  /// Whether the keep-alive applies to core workers too. False at first.
  bool allows_core_thread_time_out() const;
  /// Sets whether the keep-alive applies to core workers too.
  /// Throws IllegalArgumentException if `allow` is true and the keep-alive is zero.
  void allow_core_thread_time_out(bool allow);

  /// A copy of the thread factory.
  ThreadFactory get_thread_factory() const;
  /// Replaces the factory, and does not wait for calls of the old one. Throws
  /// IllegalArgumentException for an empty function.
  void set_thread_factory(ThreadFactory factory);
  /// A copy of the rejection handler.
  RejectedExecutionHandler get_rejected_execution_handler() const;
  /// Replaces the handler, and does not wait for calls of the old one. Throws
  /// IllegalArgumentException for an empty function.
  void set_rejected_execution_handler(RejectedExecutionHandler handler);

  /// Workers, busy or idle.
  int get_pool_size() const;
  /// Workers that are not waiting for a task.
  int get_active_count() const;
  /// The most workers that the pool has had at once.
  int get_largest_pool_size() const;
  /// Completed, running and queued tasks together.
  std::int64_t get_task_count() const;
  /// Tasks that workers have finished with, including those that threw.
  std::int64_t get_completed_task_count() const;
  /// The count that `execute` compares with the core and maximum sizes. It includes workers whose
  /// threads are still being made. Takes no lock.
  int get_worker_count() const;
  /// The run state and the counts of workers and tasks, in one call.
  PoolStatistics get_statistics() const;
  /// Its name, state and counts. As in Java:
  ///
  /// `NAME[Running, pool size = 2, active threads = 1, queued tasks = 0, completed tasks = 7]`
  std::string to_string() const override;

 protected:
  /// For ScheduledThreadPoolExecutor, which brings its own implementation.
  ThreadPoolExecutor(std::in_place_t, std::shared_ptr<detail::Pool> pool);

  /// What the destructor does. A derived class whose members or overrides are used by tasks calls
  /// it first in its own destructor.
  void close() noexcept;
  /// Calls the rejection handler.
  void reject(Task task);
  /// The implementation, for the library's own derived classes.
  const std::shared_ptr<detail::Pool>& pool() const { return pool_; }

 private:
  void hand_to_handler(Task& task);
  void abandon_unlisted_tasks() override;

  const std::shared_ptr<detail::Pool> pool_;
};

}  // namespace juc
