#include "juc/manual_executor.hpp"

#include <map>

#include "juc/detail/cleanup.hpp"
#include "os/mutex_lock.hpp"
#include "queues/timer_heap.hpp"
#include "threads/last_resort.hpp"

namespace juc {
namespace detail {

// The clock and the queue. Futures share it, since they may be cancelled after the executor is
// gone.
class ManualTimers {
 public:
  // Due time, then order of submission.
  using Key = std::pair<DueTime, std::uint64_t>;

  DueTime now() const {
    const MutexLock lock(mutex_);
    return now_;
  }

  int size() const {
    const MutexLock lock(mutex_);
    return static_cast<int>(tasks_.size());
  }

  Key key_after(Duration delay) {
    const MutexLock lock(mutex_);
    return {later_by(now_, delay), ++submitted_};
  }

  // False, and the task stays with the caller, after shutdown.
  bool add(Key key, Task& task) {
    const MutexLock lock(mutex_);
    if (!is_shutdown_) tasks_.try_emplace(key, std::move(task));
    return !is_shutdown_;
  }

  Task remove(Key key) {
    const MutexLock lock(mutex_);
    auto node = tasks_.extract(key);
    return node ? std::move(node.mapped()) : Task();
  }

  // Runs the first task that is due by `limit`, with the clock at its time.
  bool run_next(DueTime limit);

  void move_clock_to(DueTime time) {
    const MutexLock lock(mutex_);
    now_ = std::max(now_, time);
  }

  // Returns the futures that are queued.
  std::vector<AnyFuture> shut_down() {
    std::vector<AnyFuture> futures;
    const MutexLock lock(mutex_);
    is_shutdown_ = true;
    for (const auto& [key, task] : tasks_) {
      if (const auto future = task.future()) futures.push_back(*future);
    }
    return futures;
  }

  // Empty if there is none. Also shuts down.
  Task take_first() {
    const MutexLock lock(mutex_);
    is_shutdown_ = true;
    return tasks_.empty() ? Task() : std::move(tasks_.extract(tasks_.begin()).mapped());
  }

  bool is_shutdown() const {
    const MutexLock lock(mutex_);
    return is_shutdown_;
  }

  bool is_terminated() const {
    const MutexLock lock(mutex_);
    return is_shutdown_ && tasks_.empty() && running_ == 0;
  }

 private:
  mutable Mutex mutex_;
  std::map<Key, Task> tasks_ JUC_GUARDED_BY(mutex_);
  DueTime now_ JUC_GUARDED_BY(mutex_) = 0;
  std::uint64_t submitted_ JUC_GUARDED_BY(mutex_) = 0;
  int running_ JUC_GUARDED_BY(mutex_) = 0;
  bool is_shutdown_ JUC_GUARDED_BY(mutex_) = false;
};

namespace {

class ManualTimer final : public Schedule {
 public:
  ManualTimer(std::shared_ptr<ManualTimers> timers, FutureState& future, const Timing& timing)
      : timers_(std::move(timers)),
        future_(future),
        timing_(timing),
        first_key_(timers_->key_after(timing.delay)) {}

  // Null unless the task is a timer of `timers`.
  static ManualTimer* in(const Task& task, const ManualTimers& timers) {
    const FutureState* future = task.juc_future_if_any();
    auto* timer = future != nullptr ? dynamic_cast<ManualTimer*>(future->schedule()) : nullptr;
    return timer != nullptr && timer->timers_.get() == &timers ? timer : nullptr;
  }

  ManualTimers::Key key() const { return {due_.load(), first_key_.second}; }
  bool is_periodic() const override { return timing_.repeat != Timing::kOnce; }
  Duration delay() const override { return time_between(timers_->now(), due_.load()); }
  void run() override { is_periodic() ? void(future_.run_and_stay_pending()) : future_.run_once(); }
  void after_cancel() override { timers_->remove(key()); }

  // After a run. `task` is what ran.
  void queue_next_run(Task& task) {
    if (!is_periodic() || future_.status() != FutureState::kPending) return;
    const FutureRef keep_alive(future_);
    const bool is_at_fixed_rate = timing_.repeat == Timing::kAtFixedRate;
    due_.store(later_by(is_at_fixed_rate ? due_.load() : timers_->now(), timing_.period));
    if (!timers_->add(key(), task)) future_.cancel(/*interrupt=*/false);
  }

 private:
  const std::shared_ptr<ManualTimers> timers_;
  FutureState& future_;
  const Timing timing_;
  const ManualTimers::Key first_key_;
  std::atomic<DueTime> due_{first_key_.first};
};

[[noreturn]] void reject_from(const ManualExecutor& executor) {
  throw RejectedExecutionException("task rejected from a manual " + executor.to_string());
}

}  // namespace

bool ManualTimers::run_next(DueTime limit) {
  Task task;
  {
    const MutexLock lock(mutex_);
    if (tasks_.empty() || tasks_.begin()->first.first > limit) return false;
    now_ = std::max(now_, tasks_.begin()->first.first);
    task = std::move(tasks_.extract(tasks_.begin()).mapped());
    ++running_;
  }
  const Cleanup however_it_ends([this] {
    const MutexLock lock(mutex_);
    --running_;
  });
  const std::exception_ptr thrown = exception_from([&task] { task(); });
  if (ManualTimer* timer = ManualTimer::in(task, *this)) timer->queue_next_run(task);
  if (thrown) std::rethrow_exception(thrown);
  return true;
}

}  // namespace detail

ManualExecutor::ManualExecutor(TaskDecorator decorator)
    : timers_(std::make_shared<detail::ManualTimers>()), decorator_(std::move(decorator)) {}

ManualExecutor::~ManualExecutor() {
  refuse_stages();
  while (Task task = timers_->take_first()) detail::abandon_future_of(task);
}

void ManualExecutor::execute(Task task) {
  detail::require_not_empty(task);
  if (decorator_) task = decorated(std::move(task), decorator_);
  if (!timers_->add(timers_->key_after({}), task)) detail::reject_from(*this);
}

void ManualExecutor::schedule_state(const detail::FutureRef& state, const detail::Timing& timing) {
  timing.check();
  auto timer = std::make_unique<detail::ManualTimer>(timers_, *state, timing);
  const detail::ManualTimers::Key key = timer->key();
  state->set_schedule(std::move(timer));
  Task task = detail::FutureRunner{state};
  if (decorator_) task = decorated(std::move(task), decorator_);
  if (!timers_->add(key, task)) detail::reject_from(*this);
}

// These work on a copy of the pointer, since a task may destroy the executor.
bool ManualExecutor::run_next() { return std::shared_ptr(timers_)->run_next(timers_->now()); }

int ManualExecutor::run_until_idle() { return advance({}); }

int ManualExecutor::advance(Duration length) {
  if (length < Duration()) throw IllegalArgumentException("the clock cannot go back");
  const std::shared_ptr timers = timers_;
  const detail::DueTime end = detail::later_by(timers->now(), length);
  int ran = 0;
  while (timers->run_next(end)) ++ran;
  timers->move_clock_to(end);
  return ran;
}

Duration ManualExecutor::now() const { return detail::time_between(0, timers_->now()); }

int ManualExecutor::get_queue_size() const { return timers_->size(); }

void ManualExecutor::shutdown() {
  for (const AnyFuture& future : timers_->shut_down()) {
    const detail::Schedule* schedule = future.juc_state()->schedule();
    if (schedule != nullptr && schedule->is_periodic()) future.cancel(false);
  }
}

std::vector<Task> ManualExecutor::shutdown_now() {
  std::vector<Task> never_started;
  never_started.reserve(timers_->size());
  while (Task task = timers_->take_first()) never_started.push_back(std::move(task));
  return never_started;
}

bool ManualExecutor::is_shutdown() const { return timers_->is_shutdown(); }

bool ManualExecutor::is_terminated() const { return timers_->is_terminated(); }

bool ManualExecutor::await_termination(Duration timeout) {
  const std::shared_ptr timers = timers_;
  const detail::DueTime end = detail::later_by(timers->now(), timeout);
  while (!timers->is_terminated() && timers->run_next(end)) {
  }
  if (!timers->is_terminated()) timers->move_clock_to(end);
  return timers->is_terminated();
}

}  // namespace juc
