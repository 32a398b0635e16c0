#include "juc/identity.hpp"

#include <atomic>

namespace juc {

std::uint64_t Ticket::reserve() {
  static std::atomic<std::uint64_t> reserved{kPerReservation};
  return reserved.fetch_add(kPerReservation, std::memory_order_relaxed);
}

}  // namespace juc
