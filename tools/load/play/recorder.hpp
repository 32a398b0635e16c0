// Turns what a player saw into a Result. juc and the JDK report to the same code.
#pragma once

#include <functional>
#include <vector>

#include "tools/load/play/result.hpp"
#include "tools/load/play/series.hpp"
#include "tools/load/play/traffic.hpp"

namespace poolprobe::load {

// LoadPlayer.java sends these as numbers, in this order.
struct Event {
  enum Kind {
    kLook,     // only the threads or the queue have changed
    kOffered,  // to the pool, by the submitter
    kStarted,
    kCompleted,
    kRefused,  // rejected or dropped, as the policy has it
    kAsked,    // for a permit, as with the next two
    kAcquired,
    kReleased,
  };

  Kind kind = kLook;
  Nanos time = 0;
  Nanos arrival = 0;       // of its task
  std::size_t detail = 0;  // the semaphore; for a start or a completion, 1 if on the caller
  std::int64_t threads = 0;
  std::int64_t queue = 0;
};

// Called with each whole percent of the traffic that has been played.
using OnPercent = std::function<void()>;

class Recorder {
 public:
  // The load must outlive it.
  Recorder(const Load& load, std::uint64_t seed, OnPercent on_percent);

  // In order of time. Once the run has passed a limit, nothing more is recorded.
  void record(const Event& event);
  bool has_stopped() const { return stop_ != Result::kNone; }

  Result result() const;

 private:
  struct Tally {
    Period period;
    Histogram queue_wait;
    Histogram total_time;
  };

  void pass_time_until(Nanos time);
  void count_arrivals();
  void hold_levels(Nanos length);
  void check_limits();
  void leave_phase();
  void note_recovery();
  void record_start(const Event& event);
  void record_completion(const Event& event);
  void count(std::int64_t Counts::* counter, Nanos arrival);
  Tally& phase_at(Nanos arrival);
  std::int64_t held_up() const { return arrivals_.number() - offered_; }

  const Load& load_;
  const OnPercent on_percent_;
  const std::vector<Nanos> ends_ = phase_ends(load_);
  const Nanos budget_;
  std::int64_t Counts::* const refusals_;
  Arrivals arrivals_;  // at the first task that is yet to arrive

  Nanos now_ = 0;
  std::size_t phase_ = 0;  // past the last, while the pool finishes
  Nanos percent_ = 0;
  std::int64_t offered_ = 0;
  std::int64_t threads_ = 0;
  std::int64_t queue_ = 0;
  std::int64_t busy_ = 0;
  std::int64_t working_ = 0;  // tasks that have started, and are not waiting for a permit
  std::vector<std::int64_t> permits_;
  std::vector<std::size_t> recovering_;  // phases

  Result::Stop stop_ = Result::kNone;
  Tally all_;
  std::vector<Tally> phases_;
  Gauge work_;
  Nanos behind_ = 0;
  Gauge idle_while_behind_;
  Series series_{ends_.back()};
};

}  // namespace poolprobe::load
