/// @file
/// An executor and scheduler for tests.
#pragma once

#include <memory>

#include "juc/executor_service.hpp"

namespace juc {

namespace detail {
class ManualTimers;
}

/// An executor and scheduler for tests.
///
/// It has no threads and no real clock: a task runs only inside run_next, run_until_idle or
/// advance, on the thread that calls them. So heartbeats and timeouts can be tested without
/// sleeping.
///
/// Tasks run by due time, and then in the order given. Any thread may submit them. An exception
/// from a task of `execute` comes out of the call that ran it. Waiting for a future that only this
/// executor can complete never ends. After shutdown it rejects new tasks and cancels periodic ones.
class ManualExecutor final : public ScheduledExecutorService {
 public:
  /// Its clock starts at zero. `decorator` is as in PoolOptions.
  explicit ManualExecutor(TaskDecorator decorator = {});
  /// Cancels the futures and stages of the tasks that have not run.
  ~ManualExecutor() override;

  /// Queues the task, due at once.
  void execute(Task task) override;

  /// Runs the first task that is due. False if there is none.
  bool run_next();
  /// Runs tasks until none is due, also those that they add. Returns how many it ran.
  int run_until_idle();
  /// Moves the clock on, stopping at each due time to run what is due then. Returns how many tasks
  /// it ran. Throws IllegalArgumentException for a negative length.
  int advance(Duration length);

  /// How far the clock has been moved.
  Duration now() const;
  /// Tasks that wait, due or not. A cancelled timer leaves at once.
  int get_queue_size() const;

  void shutdown() override;
  std::vector<Task> shutdown_now() override;
  bool is_shutdown() const override;
  bool is_terminated() const override;
  /// Advances the clock until it has terminated, by `timeout` at most.
  bool await_termination(Duration timeout) override;

 private:
  void schedule_state(const detail::FutureRef& state, const detail::Timing& timing) override;

  const std::shared_ptr<detail::ManualTimers> timers_;
  const TaskDecorator decorator_;
};

}  // namespace juc
