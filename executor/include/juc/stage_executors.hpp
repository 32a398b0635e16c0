/// @file
/// The executors that stages use unless they are given others.
#pragma once

#include <memory>

#include "juc/executor_service.hpp"

namespace juc {

class DelayedExecutor;

/// The executor of a stage, as an argument: any Executor, a DelayedExecutor even if it is a
/// temporary, or the pointer that a function of Executors returns.
class ExecutorRef {
 public:
  /// The executor need not outlive the stage.
  ExecutorRef(Executor& executor) : executor_(&executor) {}
  /// A stage keeps its own copy of a DelayedExecutor.
  ExecutorRef(DelayedExecutor&& executor);
  /// The stage does not keep the executor alive. Throws IllegalArgumentException for null.
  template <class Pointer>
    requires std::is_convertible_v<decltype(std::declval<const Pointer&>().get()), Executor*>
  ExecutorRef(const Pointer& executor) : executor_(executor.get()) {
    if (executor_ == nullptr) throw IllegalArgumentException("the executor is null");
  }

  Executor* juc_executor() const { return executor_; }

 private:
  Executor* executor_;
};

/// How many CPUs this process may use, by its affinity mask and its cgroup's quota. At least 1.
int available_processors();

/// The pool of the async stages that name none, as Java's common pool is.
///
/// It runs available_processors() tasks at once. A task that waits in a stage's `join` or `get`
/// either runs the stage itself or lends its place to another worker, so nested waits cannot starve
/// it. Other waits do hold their places. Like Java's daemon threads, its workers do not keep the
/// process alive: queued tasks are dropped at exit. The child of a fork gets a new pool.
Executor& shared_pool();

/// From now on the shared pool's tasks go through `decorator`. An empty one ends that.
void set_shared_pool_decorator(TaskDecorator decorator);

/// The one thread that keeps the time for `or_timeout`, `complete_on_timeout` and delayed_executor,
/// and so runs the stages that follow a timeout. Do not shut it down.
ScheduledExecutorService& shared_scheduler();

/// Hands each task to another executor after a delay. See delayed_executor.
class DelayedExecutor final : public Executor {
 public:
  /// Never waits. As in Java, a task that the executor then rejects is lost. If the executor or the
  /// scheduler is destroyed first, a stage fails and a future is cancelled.
  void execute(Task task) override;

  detail::Ref<detail::Anchor> juc_anchor() override;

 private:
  friend DelayedExecutor delayed_executor(Duration, ExecutorRef, ScheduledExecutorService&);

  DelayedExecutor(Duration delay, Executor& executor, ScheduledExecutorService& scheduler);

  Duration delay_;
  detail::Ref<detail::Anchor> executor_;
  detail::Ref<detail::Anchor> scheduler_;
};

/// An executor that starts each task on `executor`, `delay` after it was given.
DelayedExecutor delayed_executor(Duration delay, ExecutorRef executor = shared_pool(),
                                 ScheduledExecutorService& scheduler = shared_scheduler());

}  // namespace juc
