// Runs one scenario in many schedules, and gathers what they show.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "tools/explorer/execution.hpp"

namespace poolprobe::explorer {

class Search {
 public:
  struct Outcome {
    std::uint64_t schedules = 0;
    std::string first_token;
  };

  struct Violation {
    std::string rule;
    std::string token;
    bool is_scenario_mistake;
  };

  explicit Search(const Scenario& scenario) : scenario_(scenario), exemptions_(scenario.plain) {}

  // Stops at a violation, or after `most` schedules. True if the strategy came to its end.
  bool run(Strategy& strategy, std::uint64_t most);
  // The trace of the schedule that `token` names.
  std::string trace_of(const std::string& token) const;

  std::uint64_t schedules() const { return schedules_; }
  const std::map<Json, Outcome>& outcomes() const { return outcomes_; }
  const std::optional<Violation>& violation() const { return violation_; }

 private:
  const Scenario& scenario_;
  const Exemptions exemptions_;
  std::uint64_t schedules_ = 0;
  std::map<Json, Outcome> outcomes_;
  std::optional<Violation> violation_;
};

}  // namespace poolprobe::explorer
