// The scenarios that go where plain ones do not. Each function fills an empty sheet.
#pragma once

#include "harness/fuzz/sheet.hpp"

namespace poolprobe::fuzz {

// Wide: hundreds of tasks, many threads or timers, and extreme times, none of which runs out.
void write_backlog(Sheet& sheet);
void write_crowd(Sheet& sheet);
void write_waiters(Sheet& sheet);
void write_timers(Sheet& sheet);

// Timed: deadlines that do run out.
void write_timeouts(Sheet& sheet);
void write_keep_alives(Sheet& sheet);
void write_series(Sheet& sheet);

// Stages that depend on one another in every way.
void write_graph(Sheet& sheet);

// Milliseconds near where 32 or 64 bits of some unit overflow.
inline std::int64_t huge_millis(Dice& dice) {
  constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();
  const auto edge = dice.one_of<std::int64_t>(
      {(1LL << 32) / 1000, 1LL << 31, 1LL << 32, 1LL << 33, (1LL << 31) * 1000, (1LL << 32) * 1000,
       kMost / 1'000'000, 2 * (kMost / 1'000'000), 1LL << 53, kMost / 1000, kMost - 2});
  return edge + dice.between(-1, 2);
}

// The same below zero, where a wait ends at once.
inline std::int64_t hugely_negative_millis(Dice& dice) { return -huge_millis(dice) - 1; }

// Just past the sizes at which buffers tend to fill or grow.
inline int many(Dice& dice, int most) {
  const int edge = dice.one_of({8, 16, 32, 64, 64, 100, 128, 256, 256, 512, 1024});
  return std::min(edge, most) + dice.between(-1, 9);
}

inline Json gate_wait(const std::string& gate) { return step_of("await", "gate", gate); }

// A pool's settings for a random queue that holds `capacity` tasks, if it can be bounded.
inline Json some_queue(Dice& dice, int capacity) {
  const std::string kind = dice.one_of({"linked", "linked", "array", "array", "priority"});
  Json pool = {{"queue", kind}};
  if (kind == "array" || dice.percent(50)) pool["capacity"] = capacity;
  if (kind == "array") pool["fair"] = dice.percent(50);
  return pool;
}

}  // namespace poolprobe::fuzz
