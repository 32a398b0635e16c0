// One scenario on juc, in one schedule.
#pragma once

#include <optional>
#include <string>

#include "model/scenario.hpp"
#include "tools/explorer/invariants.hpp"
#include "tools/explorer/strategy.hpp"
#include "tools/explorer/trace.hpp"

namespace poolprobe::explorer {

struct Execution {
  Json observations;
  std::optional<std::string> violation;
  bool is_scenario_mistake = false;  // such as a future that does not exist yet
  Choices choices;
};

// A race is explored from its first `race` step on, and any other scenario from its start.
Execution execute(const Scenario& scenario, const Exemptions& exemptions, Strategy& strategy,
                  Trace* trace = nullptr);

}  // namespace poolprobe::explorer
