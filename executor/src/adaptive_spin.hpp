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
    for (platform::Spin spin{.budget_nanos = budget_nanos_}; platform::pause_for_value(spin);) {
      if (ready()) return true;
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

  std::int64_t budget_nanos_ = 0;
};

}  // namespace juc::detail
