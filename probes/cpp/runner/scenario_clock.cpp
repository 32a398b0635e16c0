#include "runner/scenario_clock.hpp"

#include <algorithm>
#include <utility>

namespace poolprobe::runner {

std::optional<std::string> ScenarioClock::void_reason() const {
  // A far keep-alive expires early by whatever was forgiven while it ran.
  const double lateness =
      std::max(worst_lateness_, keep_alive_ <= elapsed() + forgiven_ ? forgiven_ : 0);
  if (lateness <= kMargin) return std::nullopt;
  const double earliest = std::min({earliest_passed_, keep_alive_ - forgiven_,
                                    pending_dues_.empty() ? kNone : *pending_dues_.begin()});
  if (earliest > elapsed()) return std::nullopt;
  return "the run fell " + std::to_string(static_cast<long>(lateness)) +
         " ms behind the scenario's clock with a deadline in reach";
}

void ScenarioClock::pass_deadlines() {
  while (!pending_.empty() && pending_.begin()->first <= real_time_()) {
    const auto [real_due, due] = pending_.extract(pending_.begin()).value();
    pending_dues_.erase(pending_dues_.find(due));
    // A far deadline comes early by whatever was forgiven after it was set.
    note_lateness(due - (real_due - origin_));
    earliest_passed_ = std::min(earliest_passed_, due);
    unsettled_since_ = std::min(unsettled_since_, due);
    now_ = std::max(now_, due);
    has_unanswered_deadline_ = true;
  }
}

// A wait has ended before its time. If nothing can have caused that, the pool's own clock is wrong:
// the scenario's follows it, so that the run shows a difference, and is not void.
void ScenarioClock::note_early_end() {
  pass_deadlines();
  if (unsettled_since_ == kNone && !has_unanswered_deadline_ && keep_alive_ >= kFar)
    now_ = std::max(now_, elapsed());
}

void ScenarioClock::advance(ThreadTime& thread) {
  pass_deadlines();
  has_unanswered_deadline_ = false;
  // The process has settled since this thread last did anything, so it was blocked.
  if (std::exchange(thread.settlings_seen, settlings_) != settlings_)
    thread.time = std::max(thread.time, now_);
  unsettled_since_ = std::min(unsettled_since_, thread.time);
  note_lateness(elapsed() - unsettled_since_);
}

bool ScenarioClock::awaits_settling() {
  pass_deadlines();
  return unsettled_since_ != kNone || (!sleeps_.empty() && sleeps_.begin()->second);
}

void ScenarioClock::note_settled(ThreadTime* looker) {
  note_lateness(elapsed() - std::exchange(unsettled_since_, kNone));
  settled_at_real_ = real_time_();
  ++settlings_;
  if (looker != nullptr) looker->settlings_seen = settlings_;
}

ScenarioClock::Deadline ScenarioClock::arm(Deadline deadline) {
  pending_.emplace(deadline.real_due, deadline.due);
  pending_dues_.insert(deadline.due);
  return deadline;
}

ScenarioClock::Deadline ScenarioClock::begin_timeout(const ThreadTime& thread, double length) {
  Deadline deadline = add_timer(thread, length);
  deadline.is_endless = length >= kEndless;
  ++(deadline.is_endless ? endless_timeouts_ : timeouts_);
  return deadline;
}

void ScenarioClock::end_timeout(ThreadTime& thread, Deadline deadline) {
  --(deadline.is_endless ? endless_timeouts_ : timeouts_);
  pass_deadlines();
  if (const auto found = pending_.find({deadline.real_due, deadline.due});
      found != pending_.end()) {
    pending_.erase(found);
    pending_dues_.erase(pending_dues_.find(deadline.due));
    note_early_end();
    // On time, the run would have reached it.
    if (deadline.due <= elapsed()) earliest_passed_ = std::min(earliest_passed_, deadline.due);
  } else if (settled_at_real_ <=
             deadline.real_due + kMargin) {  // or something else held the thread
    thread = {std::max(thread.time, deadline.due), settlings_};
  }
}

ScenarioClock::Deadline ScenarioClock::add_timer(const ThreadTime& thread, double delay) {
  const double real_now = real_time_();
  const Deadline now{thread.time, real_now, real_now - thread.time};
  return delay > 0 ? arm({now.due + delay, now.real_due + delay, now.origin}) : now;
}

ScenarioClock::Deadline ScenarioClock::add_timer_after(Deadline previous, double period) {
  const Deadline next{previous.due + period, previous.real_due + period, previous.origin};
  if (next.real_due > real_time_()) return arm(next);
  earliest_passed_ = std::min(earliest_passed_, next.due);  // a run that is being made up
  return next;
}

void ScenarioClock::begin_series(double delay, double period) {
  has_near_series_ = has_near_series_ || (delay < kFar && period < kFar);
}

void ScenarioClock::timer_fired(ThreadTime& thread, Deadline deadline) {
  // It may also be run by hand, ahead of its time.
  if (deadline.real_due > real_time_()) return note_early_end();
  thread.time = std::max(thread.time, deadline.due);
}

void ScenarioClock::timer_read(const ThreadTime& thread, Deadline next_run) {
  earliest_passed_ = std::min(earliest_passed_, thread.time);
  note_lateness(real_time_() - next_run.origin - thread.time);
}

void ScenarioClock::add_keep_alive(double length) {
  if (length > 0) keep_alive_ = std::min(keep_alive_, length);
}

ScenarioClock::SleepId ScenarioClock::begin_sleep(const ThreadTime& thread, double length) {
  return sleeps_.emplace(SleepId(thread.time + length, ++sleeps_begun_), nullptr).first->first;
}

void ScenarioClock::await_turn(SleepId sleep, std::function<void()> wake) {
  sleeps_.at(sleep) = std::move(wake);
}

void ScenarioClock::give_turn(bool has_workers) {
  if (sleeps_.empty() || !sleeps_.begin()->second) return;
  const auto turn = sleeps_.extract(sleeps_.begin());
  now_ = std::max(now_, turn.key().first);
  forgive_lateness(turn.key().first, has_workers);
  turn.mapped()();
}

void ScenarioClock::end_sleep(ThreadTime& thread, SleepId sleep) {
  const bool had_its_turn = sleeps_.erase(sleep) == 0;
  if (had_its_turn) thread = {sleep.first, settlings_};
}

void ScenarioClock::forgive_lateness(double now, bool has_workers) {
  pass_deadlines();
  const bool has_near_deadline = !pending_dues_.empty() && *pending_dues_.begin() - now < kFar;
  if (has_near_deadline || has_near_series_ || (has_workers && keep_alive_ < kFar) ||
      unsettled_since_ != kNone || void_reason())
    return;
  if (const double lateness = elapsed() - now; lateness > kSlack) {
    origin_ += lateness;
    if (has_workers) forgiven_ += lateness;
  }
  worst_lateness_ = 0;
  earliest_passed_ = kNone;
}

}  // namespace poolprobe::runner
