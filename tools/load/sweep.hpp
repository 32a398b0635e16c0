// --vary: the settings to try, and the one to choose.
#pragma once

#include <string>
#include <vector>

#include "tools/load/reports/study.hpp"

namespace poolprobe::load {

// A trial, not yet played, for each combination of the values in `varied`, such as "core=8,12".
// Without any, the one trial of the file as it is. Throws InputError and SetupError.
Study plan_study(const std::string& text, const std::string& origin,
                 const std::vector<std::string>& varied);

// For Study::chosen_index.
std::size_t best_of(const std::vector<Trial>& trials);

}  // namespace poolprobe::load
