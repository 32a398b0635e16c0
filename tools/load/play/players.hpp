// The two ways to play a load. Neither holds any pool logic: each calls a real executor.
#pragma once

#include "harness/system/launch.hpp"
#include "tools/load/play/recorder.hpp"

namespace poolprobe::load {

// In virtual time.
Result play_on_juc(const Load& load, std::uint64_t seed, const OnPercent& on_percent = [] {});

// Throws SetupError if a JDK could not play it.
void check_fit_for_jdk(const Load& load);

struct JdkRun {
  std::string runtime;
  Result result;
};

// In real time. `player` starts LoadPlayer.java. Throws SetupError.
JdkRun play_on_jdk(const Command& player, const Load& load, std::uint64_t seed,
                   const OnPercent& on_percent);

}  // namespace poolprobe::load
