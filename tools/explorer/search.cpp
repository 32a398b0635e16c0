#include "tools/explorer/search.hpp"

namespace poolprobe::explorer {

bool Search::run(Strategy& strategy, std::uint64_t most) {
  for (std::uint64_t done = 0; !violation_; ++done) {
    if (!strategy.next_schedule()) return true;
    if (done == most) break;
    Execution execution = execute(scenario_, exemptions_, strategy);
    ++schedules_;
    if (execution.violation) {
      violation_ = {*execution.violation, token_of(execution.choices),
                    execution.is_scenario_mistake};
    } else if (Outcome& outcome = outcomes_[std::move(execution.observations)];
               outcome.schedules++ == 0) {
      outcome.first_token = token_of(execution.choices);
    }
  }
  return false;
}

std::string Search::trace_of(const std::string& token) const {
  Replay replay(token);
  Trace trace;
  execute(scenario_, exemptions_, replay, &trace);
  return trace.text();
}

}  // namespace poolprobe::explorer
