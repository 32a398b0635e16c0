// Ways to make a scenario smaller. What an edit leaves need not be valid.
#pragma once

#include <functional>
#include <vector>

#include "harness/suite/difference.hpp"

namespace poolprobe::fuzz {

// Changes a scenario as a person would write it.
using Edit = std::function<void(Json& fixture)>;

// Keeps only what leads up to the difference, and only the field that shows it.
Edit focus_on(const Difference& difference);

// The boldest first. Each is meant for `fixture` as it is now.
std::vector<Edit> edits_of(const Json& fixture);

// Removes what an edit has left without a purpose: empty spawns and hooks, and gates nobody awaits.
void tidy(Json& fixture);

}  // namespace poolprobe::fuzz
