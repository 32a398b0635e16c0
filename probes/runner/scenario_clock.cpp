#include "runner/scenario_clock.hpp"

#include <algorithm>
#include <iterator>

namespace poolprobe::runner {

double ScenarioClock::earliest_deadline() const {
  double earliest = std::min(earliest_expired_, rebased_at_ + keep_alive_);
  if (!timers_.empty()) earliest = std::min(earliest, *timers_.begin());
  for (const auto& [id, wait] : waits_) {
    if (wait.kind != Kind::kOwnSleep) earliest = std::min(earliest, wait.due);
  }
  return earliest;
}

void ScenarioClock::declare_void(const std::string& reason) {
  if (!void_reason_) void_reason_ = reason;
}

void ScenarioClock::check_against(double due) {
  const double now = elapsed();
  if (now - due > kMargin && earliest_deadline() <= now) {
    declare_void("the run fell " + std::to_string(static_cast<long>(now - due)) +
                 " ms behind the scenario's clock with a deadline in reach");
  }
}

void ScenarioClock::check() {
  if (elapsed() - nominal_ <= kMargin) return;
  for (auto& [id, wait] : waits_) {
    if (wait.kind == Kind::kActingWait && !wait.expired && elapsed() >= wait.real_due) expire(wait);
  }
  check_against(nominal_);
}

ScenarioClock::WaitId ScenarioClock::begin_wait(double length, Kind kind) {
  waits_[++latest_wait_] = {nominal_ + length, elapsed() + length, kind};
  return latest_wait_;
}

void ScenarioClock::expire(Wait& wait) {
  wait.expired = true;
  if (wait.kind != Kind::kOwnSleep) earliest_expired_ = std::min(earliest_expired_, wait.due);
  // A call that acts may have run a task itself, and could not return before that had slept.
  check_against(wait.kind == Kind::kActingWait ? std::max(wait.due, nominal_) : wait.due);
  nominal_ = std::max(nominal_, wait.due);
}

bool ScenarioClock::end_wait(WaitId id) {
  Wait& wait = waits_.at(id);
  if (!wait.expired && elapsed() >= wait.real_due) expire(wait);
  // One that ended in time, but late enough that it might not have, still counts as in reach.
  if (wait.kind != Kind::kOwnSleep && wait.due <= elapsed()) {
    earliest_expired_ = std::min(earliest_expired_, wait.due);
  }
  const bool expired = wait.expired;
  waits_.erase(id);
  return expired;
}

double ScenarioClock::add_timer(double from, double delay) {
  if (delay <= 0) return from;
  timers_.insert(from + delay);
  return from + delay;
}

void ScenarioClock::timer_fired(double due) {
  if (elapsed() < due - kMargin) return;  // run by hand, ahead of its time
  if (const auto timer = timers_.find(due); timer != timers_.end()) {
    timers_.erase(timer);
    earliest_expired_ = std::min(earliest_expired_, due);
  }
  nominal_ = std::max(nominal_, due);
  check();
}

void ScenarioClock::catch_up_with_timers() {
  const auto first_to_come = timers_.upper_bound(elapsed());
  if (first_to_come != timers_.begin()) nominal_ = std::max(nominal_, *std::prev(first_to_come));
}

void ScenarioClock::add_standing_deadline(double length) {
  if (length > 0) keep_alive_ = std::min(keep_alive_, length);
}

void ScenarioClock::rebase(bool has_workers) {
  // A timer that is long overdue was cancelled, or waits for a worker.
  timers_.erase(timers_.begin(), timers_.lower_bound(nominal_ - kMargin));
  const auto is_near = [this](double due) { return due - nominal_ < kFar; };
  if (!timers_.empty() && is_near(*timers_.begin())) return;
  if (std::ranges::any_of(waits_, [&](auto& entry) { return is_near(entry.second.due); })) return;
  if (has_near_grid_ || (has_workers && keep_alive_ < kFar)) return;
  origin_ = real_time_() - nominal_;
  rebased_at_ = nominal_;
  earliest_expired_ = kNone;
}

}  // namespace poolprobe::runner
