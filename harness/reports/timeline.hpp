// A trace, step by step, in words: the workers, the queue and the tasks after each step of main.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "model/scenario.hpp"

namespace poolprobe {

inline constexpr std::array<const char*, 4> kTimelineColumns{"threads", "queue", "tasks",
                                                             "recorded"};

struct TimelineItem {
  std::string text;
  std::string state;  // "idle", "queued", "running", "returned", "threw", "value" or "cut"

  bool operator==(const TimelineItem&) const = default;
};

// Empty if the trace does not say. Not yet printable.
using TimelineCell = std::optional<std::vector<TimelineItem>>;

struct TimelineRow {
  std::string step;  // such as "execute A"
  std::array<TimelineCell, kTimelineColumns.size()> cells;
};

// A row for each of main's first 200 steps, and one that counts the rest. The trace may be absent
// or of any shape.
std::vector<TimelineRow> timeline_of(const Scenario& scenario, const Json& trace,
                                     const Json& observations);

std::string terminal_timeline(const std::vector<TimelineRow>& rows);

}  // namespace poolprobe
