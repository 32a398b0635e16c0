#include "tools/load/play/recorder.hpp"

#include <algorithm>

namespace poolprobe::load {

Recorder::Recorder(const Load& load, std::uint64_t seed, OnPercent on_percent)
    : load_(load),
      on_percent_(std::move(on_percent)),
      budget_(load.queue_budget_ms ? nanos_of(*load.queue_budget_ms, kMillisecond) : kEndOfTime),
      refusals_(load.pool.policy.starts_with("discard") ? &Counts::dropped : &Counts::rejected),
      arrivals_(load, seed),
      permits_(load.semaphores.size()) {
  all_.period.permits.resize(permits_.size());
  phases_.assign(ends_.size(), all_);
  count_arrivals();
}

void Recorder::record(const Event& event) {
  pass_time_until(event.time);
  if (has_stopped()) return;
  threads_ = event.threads;
  queue_ = event.queue;
  switch (event.kind) {
    case Event::kLook:
      break;
    case Event::kOffered:
      ++offered_;
      break;
    case Event::kStarted:
      record_start(event);
      break;
    case Event::kCompleted:
      record_completion(event);
      break;
    case Event::kRefused:
      count(refusals_, event.arrival);
      break;
    case Event::kAsked:
      --working_;
      break;
    case Event::kAcquired:
      ++working_;
      ++permits_.at(event.detail);
      break;
    case Event::kReleased:
      --permits_.at(event.detail);
      break;
  }
}

void Recorder::record_start(const Event& event) {
  const Nanos wait = now_ - event.arrival;
  ++working_;
  count(&Counts::started, event.arrival);
  if (event.detail == 0) {
    ++busy_;
  } else {
    count(&Counts::run_by_caller, event.arrival);
  }
  if (wait > budget_) count(&Counts::over_budget, event.arrival);
  all_.queue_wait.add(wait);
  phase_at(event.arrival).queue_wait.add(wait);
  Slice& slice = series_.at(now_);
  slice.wait_sum += static_cast<double>(wait);
  slice.longest_wait = std::max(slice.longest_wait, wait);
}

void Recorder::record_completion(const Event& event) {
  --working_;
  if (event.detail == 0) --busy_;
  count(&Counts::completed, event.arrival);
  all_.total_time.add(now_ - event.arrival);
  phase_at(event.arrival).total_time.add(now_ - event.arrival);
}

void Recorder::count(std::int64_t Counts::* counter, Nanos arrival) {
  ++(all_.period.counts.*counter);
  ++(phase_at(arrival).period.counts.*counter);
  ++(series_.at(now_).counts.*counter);
}

Recorder::Tally& Recorder::phase_at(Nanos arrival) {
  return phases_.at(std::ranges::upper_bound(ends_, arrival) - ends_.begin());
}

// In steps within which nothing changes: no level, and neither the phase nor the slice.
void Recorder::pass_time_until(Nanos time) {
  while (now_ < time && !has_stopped()) {
    if (queue_ + held_up() == 0) note_recovery();
    const Nanos phase_end = phase_ < ends_.size() ? ends_[phase_] : kEndOfTime;
    const Nanos until = std::min({time, phase_end, arrivals_.time(), series_.end_of_slice(now_)});
    hold_levels(until - now_);
    now_ = until;
    check_limits();
    if (now_ == phase_end) leave_phase();
    count_arrivals();
    for (; percent_ < 100 && now_ >= ends_.back() / 100 * (percent_ + 1); ++percent_) on_percent_();
  }
}

void Recorder::count_arrivals() {
  for (; arrivals_.time() <= now_ && !has_stopped(); arrivals_.advance())
    count(&Counts::arrived, now_);
}

void Recorder::hold_levels(Nanos length) {
  const auto hold_gauges = [&](Gauges& gauges) {
    gauges.length += length;
    gauges.threads.hold(threads_, length);
    gauges.busy.hold(busy_, length);
    gauges.queue.hold(queue_, length);
    gauges.held_up.hold(held_up(), length);
  };
  const auto hold_period = [&](Period& period) {
    hold_gauges(period.gauges);
    for (std::size_t i = 0; i < permits_.size(); ++i) period.permits[i].hold(permits_[i], length);
  };
  hold_period(all_.period);
  if (phase_ < phases_.size()) hold_period(phases_[phase_].period);
  hold_gauges(series_.at(now_).gauges);
  work_.hold(working_, length);
  if (held_up() == 0) return;
  behind_ += length;
  idle_while_behind_.hold(threads_ - busy_, length);
}

void Recorder::check_limits() {
  if (queue_ + held_up() > kMostWaiting) stop_ = Result::kTooManyWaiting;
  if (threads_ > kMostThreads) stop_ = Result::kTooManyThreads;
  if (now_ > kLongestRun) stop_ = Result::kTooLong;
}

void Recorder::leave_phase() {
  const std::size_t left = phase_++;
  const double next_rate = phase_ < ends_.size() ? load_.traffic[phase_].per_second : 0;
  if (next_rate < load_.traffic[left].per_second) recovering_.push_back(left);
  if (queue_ + held_up() == 0) note_recovery();
}

void Recorder::note_recovery() {
  for (const std::size_t phase : recovering_) phases_[phase].period.recovery = now_ - ends_[phase];
  recovering_.clear();
}

Result Recorder::result() const {
  const auto summary_of = [](const Tally& tally) {
    Period period = tally.period;
    period.queue_wait = tally.queue_wait.summary();
    period.total_time = tally.total_time.summary();
    return period;
  };
  Result result{.stop = stop_,
                .all = summary_of(all_),
                .working_nanos = work_.nanos,
                .behind = behind_,
                .idle_while_behind = ratio(idle_while_behind_.nanos, behind_),
                .slice_length = series_.slice_length(),
                .slices = series_.slices()};
  for (const Tally& phase : phases_) result.phases.push_back(summary_of(phase));
  return result;
}

}  // namespace poolprobe::load
