#pragma once

#include <gmock/gmock.h>

#include "tools/load/reports/study.hpp"

namespace poolprobe::load {

// `members` is a load file without its braces.
inline Trial played(const std::string& members, std::uint64_t seed = 1) {
  Trial trial{.load = parse_load("{" + members + "}", "load.json")};
  trial.result = play_on_juc(trial.load, seed);
  return trial;
}

inline auto Within(double percent, double of) {
  return testing::DoubleNear(of, of * percent / 100);
}

}  // namespace poolprobe::load
