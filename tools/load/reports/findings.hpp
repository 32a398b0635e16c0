// What the figures mean, in sentences.
#pragma once

#include <string>
#include <vector>

#include "tools/load/reports/study.hpp"

namespace poolprobe::load {

// The pool and the traffic, in one line.
std::string subtitle_of(const Study& study);

// The refused shares are within two points, and the median waits within 10% or 2 ms.
bool agree(const Result& ours, const Result& jdk);

std::vector<std::string> findings_of(const Study& study);

}  // namespace poolprobe::load
