// Turns a runner's answer to unrolled steps into an answer to the steps as they were typed.
#pragma once

#include "harness/subjects/answer.hpp"

namespace poolprobe {

// Its observations, its reason and its trace.
void fold_answer(const Scenario& scenario, Answer& answer);

void fold_observations(const Scenario& scenario, Json& observations);

// A runner's message, in which each "steps[N]" has become a typed step's path, line and round.
std::string with_typed_steps(const Scenario& scenario, const std::string& message);

// Between a list of outcomes and its runs of equal ones, each {"times": N, "outcome": ...}.
Json runs_of(const Json& outcomes);
Json outcomes_of(const Json& runs);

}  // namespace poolprobe
