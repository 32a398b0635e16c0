// Decides whether to busy-wait before sleeping, and how, from the way that the latest waits went.
//
// Waking a sleeping thread costs tens of microseconds, so a short wait is cheaper spun; a long one
// would only burn CPU. A spinner must yield if the thread that it waits for needs its core. But a
// yield may give the core to an unrelated thread, which keeps it for a whole time slice, whereas a
// sleeper would have run as soon as it was woken. So after such a loss it does not yield for a
// while. Used by one thread at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "os/platform.hpp"
#include "os/process.hpp"

namespace juc::detail {

// When and where a sleeping thread was woken.
struct WakeUp {
  Instant at = 0;
  int cpu = -1;
};

class AdaptiveSpin {
 public:
  // A time slice was useful if more tasks than this were submitted during it.
  static constexpr int kTasksWorthATimeSlice = 100;

  // A thread that waits for a result spins through the time that a worker takes to wake. One that
  // waits for work holds up other people's tasks if it loses its core, and the kernel wakes it
  // promptly only if it has used little CPU. So it spins only while tasks come back to back.
  enum Purpose { kForAResult, kForWork };

  explicit AdaptiveSpin(Purpose purpose) : purpose_(purpose) {}

  // True as soon as `ready` is; false if it is time to sleep. If the core was lost for long,
  // `was_time_useful` says whether it went to a thread that was working for this one.
  template <class Ready, class Useful = std::false_type>
  bool until(Ready ready, Useful was_time_useful = {}) {
    platform::Spin spin = begin_spin();
    bool is_ready = false;
    while (!is_ready && platform::pause_for_value(spin)) is_ready = ready();
    if (is_ready) came_with_a_yield_ = spin.yields && spin.round == spin.first_rounds + 1;
    if (spin.timed_from == 0) return is_ready;

    const Instant end = platform::now();
    const std::int64_t lost = end - spin.timed_from;
    if (lost > kTimeSliceNanos && !was_time_useful()) {
      banned_until_ = end + std::min(kBanPerNanoLost * lost, kLongestBanNanos);
    }
    return is_ready;
  }

  // Reports a sleep that began at `start` and has just ended.
  void slept_since(Instant start, WakeUp wake_up) {
    const Instant end = platform::now();
    const bool was_short = purpose_ == kForWork ? wake_up.at - start < kSpinForWorkNanos
                                                : end - start < 2 * kSpinForAResultNanos;
    const std::int64_t longest = purpose_ == kForWork ? kSpinForWorkNanos : kSpinForAResultNanos;
    budget_nanos_ = was_short ? longest : budget_nanos_ == longest ? longest / kAfterALongWait : 0;
    shares_its_core_ = wake_up.cpu == current_cpu();
    if (end > banned_until_) banned_until_ = 0;
  }

 private:
  static constexpr std::int64_t kSpinForAResultNanos = 50'000;
  static constexpr std::int64_t kSpinForWorkNanos = 5'000;
  // One long wait divides the spin by this, and a second ends it.
  static constexpr std::int64_t kAfterALongWait = 4;
  static constexpr std::int64_t kTimeSliceNanos = 1'000'000;
  // So that lost time slices stay below a hundredth of the time.
  static constexpr std::int64_t kBanPerNanoLost = 100;
  static constexpr std::int64_t kLongestBanNanos = 500'000'000;
  // About a microsecond, which needs neither the clock nor a yield.
  static constexpr unsigned kFirstRounds = 24;
  // Now and then they are tried anyway, in case the other thread has moved to another core.
  static constexpr unsigned kSpinsPerRetry = 16;

  platform::Spin begin_spin() {
    if (budget_nanos_ == 0) return {};
    const bool yields_at_once = came_with_a_yield_ && ++spins_ % kSpinsPerRetry != 0;
    return {.first_rounds = yields_at_once ? 0 : kFirstRounds,
            .nanos = banned_until_ == 0 ? budget_nanos_ : 0,
            .yields = purpose_ == kForAResult || shares_its_core_};
  }

  const Purpose purpose_;
  std::int64_t budget_nanos_ = 0;
  Instant banned_until_ = 0;
  bool shares_its_core_ = false;    // with the thread that last woke it
  bool came_with_a_yield_ = false;  // the latest value, with the first
  unsigned spins_ = 0;
};

}  // namespace juc::detail
