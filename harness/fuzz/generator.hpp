// Random scenarios that have one answer.
#pragma once

#include <cstdint>

#include "model/scenario.hpp"

namespace poolprobe::fuzz {

// Depends on nothing but its arguments.
Scenario generate(std::uint64_t seed, std::uint64_t number);

}  // namespace poolprobe::fuzz
