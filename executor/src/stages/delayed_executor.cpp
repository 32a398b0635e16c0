#include "juc/detail/stage.hpp"
#include "juc/stage_executors.hpp"
#include "threads/last_resort.hpp"

namespace juc {
namespace detail {
namespace {

// What the scheduler runs.
class HandOver {
 public:
  HandOver(Task task, Ref<Anchor> executor)
      : task_(std::move(task)), executor_(std::move(executor)) {}
  HandOver(HandOver&&) = default;

  // If it still has the task, the scheduler has dropped it, or the executor is gone.
  ~HandOver() {
    if (!task_) return;
    auto* stage = static_cast<Stage*>(TaskAccess::stage_of(task_));
    reporting_exceptions([&] {
      if (stage == nullptr) return abandon_future_of(task_);
      const RejectedExecutionException rejection(
          "delayed task rejected: its executor or its scheduler is gone");
      stage->complete({.failure = wrapped(std::make_exception_ptr(rejection))});
    });
  }

  void operator()() { Anchor::Visit(*executor_).executor().execute(std::move(task_)); }

 private:
  Task task_;
  Ref<Anchor> executor_;
};

}  // namespace
}  // namespace detail

using detail::Anchor;

ExecutorRef::ExecutorRef(DelayedExecutor&& executor) : executor_(&executor) {}

DelayedExecutor::DelayedExecutor(Duration delay, Executor& executor,
                                 ScheduledExecutorService& scheduler)
    : delay_(delay), executor_(executor.juc_anchor()), scheduler_(scheduler.juc_anchor()) {}

void DelayedExecutor::execute(Task task) {
  detail::require_not_empty(task);
  const Anchor::Visit visit(*scheduler_);
  dynamic_cast<ScheduledExecutorService&>(visit.executor())
      .schedule(detail::HandOver(std::move(task), executor_), delay_);
}

detail::Ref<Anchor> DelayedExecutor::juc_anchor() {
  return detail::Ref<Anchor>::adopt(new Anchor(std::make_shared<DelayedExecutor>(*this)));
}

DelayedExecutor delayed_executor(Duration delay, ExecutorRef executor,
                                 ScheduledExecutorService& scheduler) {
  return {delay, *executor.juc_executor(), scheduler};
}

}  // namespace juc
