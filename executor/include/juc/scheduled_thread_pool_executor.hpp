// Java's ScheduledThreadPoolExecutor. Safe from any thread.
//
// Every task goes through a queue ordered by due time, so the pool never grows past its core size
// and even `execute` keeps a task's exception in a future. The destructor also cancels periodic
// tasks, and those that are not yet due.
#pragma once

#include <functional>

#include "juc/thread_pool_executor.hpp"

namespace juc {

namespace detail {
class TimerPool;
}

struct ScheduledPoolOptions {
  int core_pool_size = 1;
  ThreadFactory thread_factory = default_thread_factory();
  RejectedExecutionHandler handler = AbortPolicy();
  Hooks hooks{};
  // Optional. Gets a task each time that it is queued, and returns what a worker runs in its
  // place. The queue entry keeps the task's ticket and future.
  std::function<Task(Task)> decorate_task{};
  /// As in PoolOptions. What it returns for a periodic task is called for each run.
  TaskDecorator task_decorator{};
  std::string name{};  ///< As in PoolOptions.
};

class ScheduledThreadPoolExecutor : public ThreadPoolExecutor, public ScheduledExecutorService {
 public:
  // Starts no thread. Throws IllegalArgumentException for a negative core size, or an empty factory
  // or handler. With a core size of zero it runs one worker while tasks are queued.
  explicit ScheduledThreadPoolExecutor(ScheduledPoolOptions options);
  ~ScheduledThreadPoolExecutor() override;

  // These schedule the task with no delay. The queue is unbounded, so only a pool that is shut down
  // refuses. A task that races with shutdown may be accepted and then dropped without running.
  void execute(Task task) override;
  bool try_execute(Task& task) override;

  // Whether a cancelled task leaves the queue at once, or at its due time (the default).
  bool get_remove_on_cancel_policy() const;
  void set_remove_on_cancel_policy(bool remove);
  // Whether one-shot tasks that are not yet due still run after shutdown(). True by default. If it
  // is false, shutdown() cancels them, and so does setting it to false afterwards.
  bool get_execute_existing_delayed_tasks_after_shutdown_policy() const;
  void set_execute_existing_delayed_tasks_after_shutdown_policy(bool execute);
  // The same for periodic tasks. False by default.
  bool get_continue_existing_periodic_tasks_after_shutdown_policy() const;
  void set_continue_existing_periodic_tasks_after_shutdown_policy(bool keep_running);

 private:
  void schedule_state(const detail::FutureRef& state, const detail::Timing& timing) override;
  detail::TimerPool& timers() const;
};

}  // namespace juc
