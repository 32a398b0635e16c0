#include "juc/scheduled_thread_pool_executor.hpp"

#include "futures/wrapper_future.hpp"
#include "pools/timer_pool.hpp"

namespace juc {

using detail::FutureRef;

ScheduledThreadPoolExecutor::ScheduledThreadPoolExecutor(ScheduledPoolOptions options)
    : ThreadPoolExecutor(std::in_place, std::make_shared<detail::TimerPool>(std::move(options))) {}

ScheduledThreadPoolExecutor::~ScheduledThreadPoolExecutor() { close(); }

detail::TimerPool& ScheduledThreadPoolExecutor::timers() const {
  return static_cast<detail::TimerPool&>(*pool());
}

void ScheduledThreadPoolExecutor::execute(Task task) {
  detail::require_not_empty(task);
  schedule_state(FutureRef::adopt(new detail::WrapperFuture(std::move(task))), {});
}

bool ScheduledThreadPoolExecutor::try_execute(Task& task) {
  detail::require_not_empty(task);
  if (is_shutdown()) return false;
  const FutureRef state = FutureRef::adopt(new detail::WrapperFuture(std::move(task)));
  timers().attach(*state, {});
  timers().enqueue(*state, timers().runner_for(state));
  return true;
}

void ScheduledThreadPoolExecutor::schedule_state(const FutureRef& state,
                                                 const detail::Timing& timing) {
  timers().attach(*state, timing);
  Task runner = timers().runner_for(state);
  if (!is_shutdown()) return timers().enqueue(*state, std::move(runner));
  timers().make_entry(*state, runner);
  reject(std::move(runner));
}

bool ScheduledThreadPoolExecutor::get_remove_on_cancel_policy() const {
  return timers().removes_on_cancel().load();
}

void ScheduledThreadPoolExecutor::set_remove_on_cancel_policy(bool remove) {
  timers().removes_on_cancel().store(remove);
}

bool ScheduledThreadPoolExecutor::get_execute_existing_delayed_tasks_after_shutdown_policy() const {
  return timers().keeps_delayed();
}

void ScheduledThreadPoolExecutor::set_execute_existing_delayed_tasks_after_shutdown_policy(
    bool execute) {
  timers().set_keeps_delayed(execute);
}

bool ScheduledThreadPoolExecutor::get_continue_existing_periodic_tasks_after_shutdown_policy()
    const {
  return timers().keeps_periodic();
}

void ScheduledThreadPoolExecutor::set_continue_existing_periodic_tasks_after_shutdown_policy(
    bool keep_running) {
  timers().set_keeps_periodic(keep_running);
}

}  // namespace juc
