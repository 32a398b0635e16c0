// The machinery behind a ThreadPoolExecutor. Its workers share it, so it can outlive the executor.
//
// 1. Every task ends in one way: it runs, it stays with the caller, or somebody takes it out of the
//    queue. A shutdown, or the last worker's exit, can fall between a submitter's look at the state
//    and its offer, so the submitter looks again afterwards.
// 2. try_terminate() follows each step that may let the pool terminate: a shutdown, a worker
//    leaving or failing to start, and a task being removed.
// 3. An idle worker is told of any change by an interrupt; a busy one rereads the state and the
//    sizes after each task.
// 4. A queued task has a worker, unless the factory failed or the task bypassed the pool.
// 5. The pool takes no lock around the factory, the handler or a task. The `terminated` hook runs
//    under mutex_, as in Java, and may call the pool, which is why that lock is reentrant.
// 6. Stopping, leaving and closing need no memory.
// 7. In the child of a fork, a pool that had started a thread reads as terminated, and none of its
//    locks is taken: the threads that held them are gone.
//
// It is implemented in pool_admission.cpp, pool_worker.cpp, pool_sizing.cpp and pool_shutdown.cpp.
#pragma once

#include <memory>
#include <vector>

#include "juc/synchronizers.hpp"
#include "juc/thread_pool_executor.hpp"
#include "os/mutex_lock.hpp"
#include "os/reentrant_mutex.hpp"
#include "pools/control_word.hpp"
#include "pools/replaceable.hpp"
#include "pools/roster.hpp"

namespace juc::detail {

class Pool : public std::enable_shared_from_this<Pool> {
 public:
  explicit Pool(PoolOptions options);
  virtual ~Pool() = default;

  // Whether this is the child of a fork, as in 7.
  bool is_inherited() const {
    const int process = process_.load(std::memory_order_relaxed);
    return process != cached_process_id && process != 0;
  }
  Control control() const {
    return is_inherited() ? Control(RunState::kTerminated, 0) : control_.load();
  }
  BlockingQueue& queue() const;
  const std::string& name() const { return name_; }
  const TaskDecorator& decorator() const { return decorator_; }
  Replaceable<ThreadFactory>& factory() { return factory_; }
  Replaceable<RejectedExecutionHandler>& handler() { return handler_; }

  template <class Reader>
  auto read_roster(Reader read) {
    if (is_inherited()) return decltype(read(roster_))();
    const MutexLock lock(mutex_);
    return read(roster_);
  }

  // False leaves the task with the caller.
  bool admit(Task& task);
  bool add_idle_core_worker() { return add_idle_worker(core_size_); }
  Task remove(Ticket ticket);
  virtual bool remove(FutureState& future) { return static_cast<bool>(remove(future.ticket())); }
  void purge();

  int core_size() const { return core_size_.load(); }
  int max_size() const { return max_size_.load(); }
  Duration keep_alive() const { return keep_alive_.load(); }
  bool core_times_out() const { return core_times_out_.load(); }
  void set_core_size(int size);
  void set_max_size(int size);
  void set_keep_alive(Duration keep_alive);
  void set_core_times_out(bool times_out);

  void shutdown();
  std::vector<Task> shutdown_now();
  bool await_termination(Duration timeout);
  void try_terminate() {
    if (!control().is_running()) terminate_if_finished();
  }
  // Drops what shutdown_now had no memory to return, and cancels its futures.
  void abandon_unlisted_tasks() noexcept;
  // What the executor's destructor does.
  virtual void close() noexcept;

 protected:
  BlockingQueue& own_queue() const { return *queue_; }
  // For a task that was queued without admit().
  void ensure_worker();

 private:
  using Limit = Atomic<int>;

  // Called once the state is kShutdown.
  virtual void on_shutdown() {}
  // Takes out any queued task, due or not.
  virtual Task take_any() { return queue_->poll(); }

  bool add_idle_worker(const Limit& limit) JUC_EXCLUDES(mutex_);
  bool add_worker(Task& first_task, const Limit& limit) JUC_EXCLUDES(mutex_);
  bool may_add_worker(Control seen, bool has_task) const;
  bool start_worker(const std::shared_ptr<Worker>& worker) JUC_EXCLUDES(mutex_);
  void undo_add_worker(Worker* worker);

  void work(Worker& worker);
  void run_tasks(Worker& worker);
  void run_task(Worker& worker, Task& task) JUC_EXCLUDES(mutex_);
  void run_with_hooks(Task& task) const;
  Task poll_without_waiting(const ThreadState& self);
  Task wait_for_task();
  std::optional<Duration> how_long_to_wait(Control seen, bool wait_has_expired) const;
  bool has_nothing_left_to_run(Control seen) const;
  void leave(Worker& worker, bool killed);
  bool is_short_of_workers() const;
  int workers_kept() const { return core_times_out() ? 0 : core_size(); }

  void terminate_if_finished();
  void interrupt_idle_workers();
  std::vector<Task> take_everything();
  void abandon_queue() noexcept;
  void request_stops() JUC_EXCLUDES(mutex_);
  void join_finished_workers() JUC_EXCLUDES(mutex_);
  void join_workers() JUC_EXCLUDES(mutex_);
  void drop_worker_starter() noexcept;

  // Read for every task, and rarely written.
  alignas(kCacheLine) ControlWord control_;
  Limit core_size_;
  Limit max_size_;
  Atomic<Duration> keep_alive_;
  Atomic<bool> core_times_out_{false};
  Atomic<bool> closed_{false};
  std::atomic<int> process_{0};  // in which it started its first thread
  const std::unique_ptr<BlockingQueue> queue_;
  const bool must_take_when_idle_ = queue_ && queue_->needs_idle_takers();
  const Hooks hooks_;
  const TaskDecorator decorator_;
  const std::string name_;

  alignas(kCacheLine) Replaceable<ThreadFactory> factory_;
  Replaceable<RejectedExecutionHandler> handler_;
  CountDownLatch terminated_{1};
  Atomic<bool> has_unlisted_tasks_{false};
  // How many parties could still start a worker: the executor until it is closed, and each worker
  // from when it joins the roster until it has left and started any replacement.
  std::atomic<int> worker_starters_{1};

  ReentrantMutex mutex_;
  Roster roster_ JUC_GUARDED_BY(mutex_);
  std::shared_ptr<Pool> never_freed_;  // itself, once an inherited pool is closed
};

}  // namespace juc::detail
