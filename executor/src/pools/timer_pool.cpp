#include "pools/timer_pool.hpp"

#include <algorithm>
#include <limits>

#include "threads/last_resort.hpp"

namespace juc::detail {
namespace {

// Runs what decorate_task made, and still stands for the future.
struct DecoratedRunner : FutureRunner {
  Task decorated;

  void operator()() { decorated(); }
};

}  // namespace

// Owned by its future. It keeps the pool's machinery alive, since a future may be run or cancelled
// after the executor is gone.
class TimerPool::Timer final : public Schedule, public TimerNode {
 public:
  Timer(std::shared_ptr<TimerPool> pool, FutureState& future, const Timing& timing)
      : pool_(std::move(pool)),
        future_(future),
        due_(later_by(due_now(), timing.delay)),
        period_(timing.period),
        repeat_(timing.repeat) {}

  bool belongs_to(const TimerPool& pool) const { return pool_.get() == &pool; }
  DueTime due() const { return due_.load(); }
  bool is_periodic() const override { return repeat_ != Timing::kOnce; }

  Duration delay() const override { return time_between(due_now(), due()); }

  void run() override {
    if (run_and_advance()) requeue(FutureRunner{FutureRef(future_)});
  }

  // True if it must then be queued again.
  bool run_and_advance() {
    if (!pool_->may_run(*this)) {
      future_.cancel(/*interrupt=*/false);
    } else if (!is_periodic()) {
      future_.run_once();
    } else if (future_.run_and_stay_pending()) {
      const DueTime from = repeat_ == Timing::kAtFixedRate ? due() : due_now();
      due_.store(later_by(from, period_));
      return true;
    }
    return false;
  }

  void requeue(Task&& runner) {
    if (pool_->may_run(*this)) return pool_->enqueue(future_, std::move(runner));
    future_.cancel(/*interrupt=*/false);
  }

  void after_cancel() override {
    if (pool_->removes_on_cancel_.load()) pool_->withdraw(*this);
  }

 private:
  const std::shared_ptr<TimerPool> pool_;
  FutureState& future_;
  Atomic<DueTime> due_;
  const Duration period_;
  const Timing::Repeat repeat_;
};

// Runs what task_decorator made of a timer. The next run is queued only after that has returned,
// so that its calls never overlap.
struct TimerPool::DecoratedTimer : FutureRunner {
  void operator()() const {
    const std::exception_ptr thrown = exception_from([this] { (*body)(); });
    if (std::exchange(*is_due_again, false)) static_cast<Timer&>(*state->schedule()).requeue(*this);
    if (thrown) std::rethrow_exception(thrown);
  }

  std::shared_ptr<bool> is_due_again = std::make_shared<bool>();
  std::shared_ptr<Task> body{};
};

TimerPool::TimerPool(ScheduledPoolOptions options)
    : Pool({.core_pool_size = options.core_pool_size,
            .maximum_pool_size = std::numeric_limits<int>::max(),
            // Java's value: how often the one worker of a pool with no core wakes to poll.
            .keep_alive = std::chrono::milliseconds(10),
            .queue = std::make_unique<DelayQueue>(),
            .thread_factory = std::move(options.thread_factory),
            .handler = std::move(options.handler),
            .hooks = std::move(options.hooks),
            .task_decorator = std::move(options.task_decorator),
            .name = std::move(options.name)}),
      decorate_(std::move(options.decorate_task)) {}

void TimerPool::attach(FutureState& future, const Timing& timing) {
  timing.check();
  future.set_schedule(std::make_unique<Timer>(
      std::static_pointer_cast<TimerPool>(shared_from_this()), future, timing));
}

Task TimerPool::runner_for(const FutureRef& future) const {
  if (!decorator()) return FutureRunner{future.copy_before_sharing()};
  struct OneRun : FutureRunner {
    void operator()() const {
      *is_due_again = static_cast<Timer&>(*state->schedule()).run_and_advance();
    }
    std::shared_ptr<bool> is_due_again;
  };
  DecoratedTimer timer{{future}};
  timer.body = std::make_shared<Task>(decorated(OneRun{{future}, timer.is_due_again}, decorator()));
  return timer;
}

void TimerPool::make_entry(FutureState& future, Task& runner) const {
  if (!decorate_) return;
  Task replacement = decorate_(std::move(runner));
  require_not_empty(replacement);
  runner = DecoratedRunner{{FutureRef(future)}, std::move(replacement)};
}

void TimerPool::enqueue(FutureState& future, Task&& runner) {
  Timer& timer = static_cast<Timer&>(*future.schedule());
  try {
    make_entry(future, runner);
    timers().add(timer, timer.due(), runner, core_size() == 1 && control().workers() == 1);
  } catch (...) {
    // Or a periodic task would be neither queued nor done. It may throw, so it cannot be a Cleanup.
    future.abandon();
    throw;
  }
  if (!may_run(timer) && withdraw(timer)) {
    future.cancel(/*interrupt=*/false);
  } else {
    ensure_worker();
  }
}

bool TimerPool::outlives_shutdown(const Schedule& timer) const {
  return timer.is_periodic() ? keeps_periodic() : keeps_delayed() || timer.delay() <= Duration();
}

bool TimerPool::may_run(const Schedule& timer) const {
  const Control seen = control();
  return seen.is_running() || (!seen.is_stopped() && outlives_shutdown(timer));
}

bool TimerPool::remove(FutureState& future) {
  auto* timer = static_cast<Timer*>(future.schedule());
  return timer != nullptr && timer->belongs_to(*this) && withdraw(*timer);
}

bool TimerPool::withdraw(TimerNode& timer) {
  // Destroyed last, since a decorator's captures may own the timer, and so this pool.
  const Task entry = is_inherited() ? Task() : timers().withdraw(timer);
  if (!entry) return false;
  try_terminate();
  return true;
}

void TimerPool::set_policy(Atomic<bool>& policy, bool keep) {
  policy.store(keep);
  if (keep || control().is_running() || is_inherited()) return;
  const auto keep_alive = shared_from_this();  // a dropped task may destroy the executor
  on_shutdown();
  try_terminate();
}

void TimerPool::on_shutdown() {
  const auto must_go = [this](const Task& task) {
    const AnyFuture future = *task.future();
    return future.is_cancelled() || !outlives_shutdown(*future.juc_state()->schedule());
  };
  for (bool has_found_any = true; std::exchange(has_found_any, false);) {
    std::size_t place = BlockingQueue::kAll;
    while (const std::optional<AnyFuture> future = timers().find_next(must_go, place)) {
      // Cancelled before it leaves the queue, so that whoever sees termination sees that too.
      future->cancel(/*may_interrupt_if_running=*/false);
      timers().withdraw(static_cast<Timer&>(*future->juc_state()->schedule()));
      has_found_any = true;
    }
  }
}

void TimerPool::close() noexcept {
  keeps_delayed_.store(false);
  keeps_periodic_.store(false);
  Pool::close();
}

}  // namespace juc::detail
