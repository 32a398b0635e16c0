#include "juc/identity.hpp"

#include <atomic>
#include <chrono>

namespace juc {

void detail::throw_empty_function() { throw IllegalArgumentException("the function is empty"); }

std::uint64_t Ticket::reserve() {
  static constinit std::atomic<std::uint64_t> reserved{0};
  if (std::uint64_t unset = 0; reserved.load(std::memory_order_relaxed) == unset) {
    // Each copy of the library in a process counts from a random place of its own.
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;  // spreads numbers that are close
    const auto now =
        static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    const std::uint64_t start =
        (reinterpret_cast<std::uintptr_t>(&reserved) * kGoldenRatio + now) * kGoldenRatio / 2;
    reserved.compare_exchange_strong(unset, (start / kPerReservation + 1) * kPerReservation,
                                     std::memory_order_relaxed);
  }
  return reserved.fetch_add(kPerReservation, std::memory_order_relaxed);
}

}  // namespace juc
