// The machinery behind a ScheduledThreadPoolExecutor: a Pool on a DelayQueue, and the rules for
// which timers may still run after shutdown.
#pragma once

#include "juc/scheduled_thread_pool_executor.hpp"
#include "pools/pool.hpp"
#include "queues/delay_queue.hpp"

namespace juc::detail {

class TimerPool final : public Pool {
 public:
  explicit TimerPool(ScheduledPoolOptions options);

  // Gives the future its schedule. Throws IllegalArgumentException for a bad period.
  void attach(FutureState& future, const Timing& timing);
  // What runs a future that has its schedule, and that no other thread knows yet.
  Task runner_for(const FutureRef& future) const;
  // Queues that. If shutdown gets in between, the future is cancelled.
  void enqueue(FutureState& future, Task&& runner);
  // Turns it into what is queued, or what a rejection handler gets.
  void make_entry(FutureState& future, Task& runner) const;

  Atomic<bool>& removes_on_cancel() { return removes_on_cancel_; }
  bool keeps_delayed() const { return keeps_delayed_.load(); }
  bool keeps_periodic() const { return keeps_periodic_.load(); }
  void set_keeps_delayed(bool keep) { set_policy(keeps_delayed_, keep); }
  void set_keeps_periodic(bool keep) { set_policy(keeps_periodic_, keep); }

  bool remove(FutureState& future) override;
  void close() noexcept override;

 private:
  class Timer;
  struct DecoratedTimer;

  DelayQueue& timers() const { return static_cast<DelayQueue&>(own_queue()); }
  bool outlives_shutdown(const Schedule& timer) const;
  bool may_run(const Schedule& timer) const;
  bool withdraw(TimerNode& timer);
  void set_policy(Atomic<bool>& policy, bool keep);
  void on_shutdown() override;
  Task take_any() override { return timers().take_first(); }

  const std::function<Task(Task)> decorate_;
  Atomic<bool> removes_on_cancel_{false};
  Atomic<bool> keeps_delayed_{true};
  Atomic<bool> keeps_periodic_{false};
};

}  // namespace juc::detail
