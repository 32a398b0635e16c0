/// @file
/// Java's ScheduledThreadPoolExecutor and its options.
#pragma once

#include <functional>

#include "juc/thread_pool_executor.hpp"

namespace juc {

namespace detail {
class TimerPool;
}

/// The settings of a new ScheduledThreadPoolExecutor.
struct ScheduledPoolOptions {
  /// The most workers that it runs. With zero, it runs one while tasks are queued.
  int core_pool_size = 1;
  /// Describes each worker's thread. Must not be empty.
  ThreadFactory thread_factory = default_thread_factory();
  /// Gets the tasks that come after shutdown. Must not be empty.
  RejectedExecutionHandler handler = AbortPolicy();
  /// Called around each task, and at termination.
  Hooks hooks{};
  /// If set, gets a task each time that it is queued, and returns what a worker runs in its
  /// place. The queue entry keeps the task's ticket and future.
  std::function<Task(Task)> decorate_task{};
  /// As in PoolOptions. What it returns for a periodic task is called for each run.
  TaskDecorator task_decorator{};
  std::string name{};  ///< As in PoolOptions.
};

/// A pool that runs tasks after a delay, or periodically. Safe from any thread.
///
/// Every task goes through a queue ordered by due time, so the pool never grows past its core size
/// and even `execute` keeps a task's exception in a future.
class ScheduledThreadPoolExecutor : public ThreadPoolExecutor, public ScheduledExecutorService {
 public:
  /// A running pool, with no thread yet. Throws IllegalArgumentException for a negative core size,
  /// or an empty factory or handler. With a core size of zero it runs one worker while tasks are
  /// queued.
  explicit ScheduledThreadPoolExecutor(ScheduledPoolOptions options);
  /// As ThreadPoolExecutor's destructor, but also cancels periodic tasks, and those that are not
  /// yet due.
  ~ScheduledThreadPoolExecutor() override;

  /// Schedules the task with no delay. The queue is unbounded, so only a pool that is shut down
  /// calls the rejection handler. A task that races with shutdown may be accepted and then dropped
  /// without running. Throws IllegalArgumentException for an empty task.
  void execute(Task task) override;
  /// `execute` without the rejection handler: false if the pool is shut down, which leaves the task
  /// with the caller.
  bool try_execute(Task& task) override;

  /// Whether a cancelled task leaves the queue at once, or at its due time (the default).
  bool get_remove_on_cancel_policy() const;
  /// Sets whether tasks that are cancelled from now on leave the queue at once.
  void set_remove_on_cancel_policy(bool remove);
  /// Whether one-shot tasks that are not yet due still run after shutdown(). True by default.
  bool get_execute_existing_delayed_tasks_after_shutdown_policy() const;
  /// If false, shutdown() cancels the one-shot tasks that are not yet due. After shutdown, setting
  /// it to false cancels them at once.
  void set_execute_existing_delayed_tasks_after_shutdown_policy(bool execute);
  /// Whether periodic tasks go on after shutdown(). False by default.
  bool get_continue_existing_periodic_tasks_after_shutdown_policy() const;
  /// If false, shutdown() cancels the periodic tasks. After shutdown, setting it to false cancels
  /// them too.
  void set_continue_existing_periodic_tasks_after_shutdown_policy(bool keep_running);

 private:
  void schedule_state(const detail::FutureRef& state, const detail::Timing& timing) override;
  detail::TimerPool& timers() const;
};

}  // namespace juc
