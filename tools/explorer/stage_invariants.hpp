// What must hold of a scenario's stages whenever it has settled.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/run.hpp"

namespace poolprobe::explorer {

// The first rule that is broken, if any. `busy` are the threads that are in a step.
std::optional<std::string> check_stages(runner::Run& run, const std::vector<runner::Actor>& busy);

}  // namespace poolprobe::explorer
