// What happened in one run.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "tools/load/play/histogram.hpp"

namespace poolprobe::load {

// A run stops at any of these.
inline constexpr std::int64_t kMostWaiting = 1'000'000;
inline constexpr std::int64_t kMostThreads = 10'000;
inline constexpr Nanos kLongestRun = 100 * kYear;

// 0 if there is no whole.
template <class Part, class Whole>
double ratio(Part part, Whole whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

struct Counts {
  std::int64_t arrived = 0;
  std::int64_t started = 0;  // this and the next include those that the caller ran
  std::int64_t completed = 0;
  std::int64_t rejected = 0;
  std::int64_t dropped = 0;
  std::int64_t run_by_caller = 0;
  std::int64_t over_budget = 0;

  std::int64_t shed() const { return rejected + dropped; }
  // Those that the rejection handler got, or made room for.
  std::int64_t refused() const { return shed() + run_by_caller; }
  double percent(std::int64_t some) const { return 100 * ratio(some, arrived); }
  double missed_percent() const { return percent(shed() + over_budget); }
};

// A number that goes up and down. A value that lasts no time is not seen.
struct Gauge {
  std::int64_t peak = 0;
  double nanos = 0;  // its integral

  void hold(std::int64_t value, Nanos length) {
    peak = std::max(peak, value);
    nanos += static_cast<double>(value) * static_cast<double>(length);
  }
};

struct Gauges {
  Nanos length = 0;  // for which they were watched
  Gauge threads;
  Gauge busy;  // threads of the pool that are in a task, even if it waits for a permit
  Gauge queue;
  Gauge held_up;  // arrivals that the submitter has not got to yet

  double mean(const Gauge& gauge) const { return ratio(gauge.nanos, length); }
};

// A phase, or the whole run. A task counts in the phase in which it arrived.
struct Period {
  Counts counts;
  Lengths queue_wait;
  Lengths total_time;
  Gauges gauges;
  std::vector<Gauge> permits;  // in use, by semaphore
  // For a phase that lighter traffic or none follows: from its end until no task was waiting.
  std::optional<Nanos> recovery;
};

// One step of a chart. Everything counts when it happened.
struct Slice {
  Counts counts;
  Gauges gauges;
  double wait_sum = 0;
  Nanos longest_wait = 0;
};

struct Result {
  enum Stop { kNone, kTooManyWaiting, kTooManyThreads, kTooLong };

  Stop stop = kNone;
  Period all;
  std::vector<Period> phases;
  double working_nanos = 0;      // in tasks, less their waits for permits
  Nanos behind = 0;              // for which the submitter had arrivals waiting
  double idle_while_behind = 0;  // threads, on average
  Nanos slice_length = 0;
  std::vector<Slice> slices;
};

}  // namespace poolprobe::load
