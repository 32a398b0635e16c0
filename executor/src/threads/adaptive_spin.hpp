// Decides whether to busy-wait before sleeping, and how, from the way that the latest waits went.
//
// Waking a sleeping thread costs tens of microseconds, so a short wait is cheaper spun; a long one
// would only burn CPU. A spinner yields, since the thread that it waits for may need its core. But
// a yield may give the core to an unrelated thread, which keeps it for a whole time slice, whereas
// a sleeper would have run as soon as it was woken. So after such a loss it does not yield for a
// while. Used by one thread at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "os/platform.hpp"

namespace juc::detail {

class AdaptiveSpin {
 public:
  // A time slice was useful if more tasks than this were submitted during it.
  static constexpr int kTasksWorthATimeSlice = 100;

  // True as soon as `ready` is; false if it is time to sleep. If the core was lost for long,
  // `was_time_useful` says whether it went to a thread that was working for this one.
  template <class Ready, class Useful = std::false_type>
  bool until(Ready ready, Useful was_time_useful = {}) {
    platform::Spin spin = begin_spin();
    bool is_ready = false;
    while (!is_ready && platform::pause_for_value(spin)) is_ready = ready();
    if (is_ready) shares_its_core_ = spin.round == spin.rounds_on_cpu + 1;
    if (spin.first_yield_at == 0) return is_ready;

    const Instant end = platform::now();
    const std::int64_t lost = end - spin.first_yield_at;
    if (lost > kTimeSliceNanos && !was_time_useful()) {
      no_yielding_until_ = end + std::min(kYieldBanPerNanoLost * lost, kLongestYieldBanNanos);
    }
    return is_ready;
  }

  // Reports a sleep that began at `start` and has just ended.
  void slept_since(Instant start) {
    const Instant end = platform::now();
    budget_nanos_ = end - start < 2 * kLongestSpinNanos ? kLongestSpinNanos : budget_nanos_ / 8;
    if (end > no_yielding_until_) no_yielding_until_ = 0;
  }

 private:
  static constexpr std::int64_t kLongestSpinNanos = 50'000;
  static constexpr std::int64_t kTimeSliceNanos = 1'000'000;
  static constexpr std::int64_t kYieldBanPerNanoLost = 100;
  static constexpr std::int64_t kLongestYieldBanNanos = 500'000'000;
  static constexpr unsigned kRoundsOnCpu = 24;
  static constexpr unsigned kSpinsPerRetryOnCpu = 16;

  platform::Spin begin_spin() {
    if (budget_nanos_ == 0) return {};
    // Now and then it stays on the CPU anyway, in case the other thread has moved to another core.
    const bool yields_at_once = shares_its_core_ && ++spins_ % kSpinsPerRetryOnCpu != 0;
    return {.rounds_on_cpu = yields_at_once ? 0 : kRoundsOnCpu,
            .nanos_yielding = no_yielding_until_ == 0 ? budget_nanos_ : 0};
  }

  std::int64_t budget_nanos_ = 0;
  Instant no_yielding_until_ = 0;
  bool shares_its_core_ = false;  // the latest value came with the first yield
  unsigned spins_ = 0;
};

}  // namespace juc::detail
