// All that one command has found, which each report shows in its own way.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/load/play/players.hpp"

namespace poolprobe::load {

// One setting of the pool, and what it did.
struct Trial {
  std::vector<LoadSetting> settings;  // those that --vary chose
  Load load;
  Result result;

  bool keeps_budget() const {
    return load.queue_budget_ms && result.stop == Result::kNone &&
           result.all.counts.missed_percent() <= load.may_miss_percent;
  }
};

struct Study {
  std::uint64_t seed = 0;
  std::vector<Trial> trials;
  std::vector<std::string> left_out;  // combinations that make no pool, each with the reason
  // Shown in full: the smallest that keeps the budget or, failing that, the nearest to it.
  std::size_t chosen_index = 0;
  std::optional<JdkRun> jdk;  // of that one

  const Trial& chosen() const { return trials[chosen_index]; }
  bool is_varied() const { return !trials.front().settings.empty(); }
};

std::string terminal_report(const Study& study);
std::string json_report(const Study& study);
std::string html_report(const Study& study);

}  // namespace poolprobe::load
