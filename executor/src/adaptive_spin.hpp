// Decides whether to busy-wait before sleeping, from how long the latest waits took.
//
// Waking a sleeping thread costs tens of microseconds, so a short wait is cheaper spun; a long one
// would only burn CPU. Used by one thread at a time.
#pragma once

#include <cstdint>

#include "platform.hpp"

namespace juc::detail {

class AdaptiveSpin {
 public:
  // True as soon as `ready` is; false if it is time to sleep.
  template <class Ready>
  bool until(Ready ready) {
    platform::Spin spin{.budget_nanos = budget_nanos_};
    // Now and then it tries again, in case the other thread has moved to another core.
    spin.rounds_on_cpu = shares_its_core_ && ++bouts_ % 16 != 0 ? 0 : kRoundsOnCpu;
    while (platform::pause_for_value(spin)) {
      if (!ready()) continue;
      shares_its_core_ = spin.round == spin.rounds_on_cpu + 1;
      return true;
    }
    return false;
  }

  // Reports a sleep that began at `start` and has just ended.
  void slept_since(Instant start) {
    const bool was_short = platform::now() - start < 2 * kLongestSpinNanos;
    budget_nanos_ = was_short ? kLongestSpinNanos : budget_nanos_ / 8;
  }

 private:
  static constexpr std::int64_t kLongestSpinNanos = 50'000;
  static constexpr unsigned kRoundsOnCpu = 24;

  std::int64_t budget_nanos_ = 0;
  bool shares_its_core_ = false;  // the latest value came with the first yield
  unsigned bouts_ = 0;
};

}  // namespace juc::detail
