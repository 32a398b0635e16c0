// The library's own lock, for critical sections of a few dozen instructions.
//
// Unlike std::mutex it backs off before it sleeps, which leaves the lock's cache line with one
// thread for many turns in a row, and any thread may unlock it.
#pragma once

#include <cstdint>

#include "juc/detail/atomic.hpp"

namespace juc::detail {

class Mutex {
 public:
  bool try_lock() {
    std::uint32_t expected = kFree;
    return word_.compare_exchange_strong(expected, kHeld, std::memory_order_acquire,
                                         std::memory_order_relaxed);
  }

  void lock() {
    if (!try_lock()) [[unlikely]] {
      lock_contended();
    }
  }

  void unlock() {
    // Releases to the acquire in try_lock or lock_contended.
    if (word_.exchange(kFree, std::memory_order_release) == kHeldWithSleepers) [[unlikely]] {
      wake_sleeper(&word_);
    }
  }

  bool is_locked() const { return word_.load(std::memory_order_relaxed) != kFree; }

 private:
  enum : std::uint32_t { kFree, kHeld, kHeldWithSleepers };

  void lock_contended();
  static void wake_sleeper(Atomic<std::uint32_t>* word);

  Atomic<std::uint32_t> word_{kFree};
};

}  // namespace juc::detail
