// Random scenarios that have one answer.
#pragma once

#include <cstdint>

#include "model/scenario.hpp"

namespace poolprobe::fuzz {

enum class Shape { mixed, plain, wide, timed, graph };

// What scenario `number` is: never `mixed`.
Shape shape_of(Shape asked, std::uint64_t number);

// It depends on nothing but its arguments.
Scenario generate(std::uint64_t seed, std::uint64_t number, Shape shape);

}  // namespace poolprobe::fuzz
