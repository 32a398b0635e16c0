// The library's own lock, for critical sections of a few dozen instructions.
//
// Unlike std::mutex it backs off before it sleeps, which leaves the lock's cache line with one
// thread for many turns in a row; unlocking is a plain store; and any thread may unlock it.
#pragma once

#include <cstdint>

#include "juc/detail/atomic.hpp"

namespace juc::detail {

class Mutex {
 public:
  [[gnu::always_inline]] bool try_lock() {
    return word_.exchange(kHeld, std::memory_order_acq_rel) == kFree;
  }

  [[gnu::always_inline]] void lock() {
    if (!try_lock()) [[unlikely]] {
      lock_contended();
    }
  }

  [[gnu::always_inline]] void unlock() {
    const void* address = &word_;  // the next holder may destroy the lock
    // Releases to the acquire in try_lock.
    word_.store(kFree, std::memory_order_release);
    lock_released(address);
  }

  // Also acquires from each try_lock that failed meanwhile, and so sees what its caller wrote.
  void unlock_and_catch_up() {
    word_.exchange(kFree, std::memory_order_acq_rel);
    lock_released(&word_);
  }

  bool is_locked() const { return word_.load(std::memory_order_relaxed) != kFree; }

 private:
  enum : std::uint32_t { kFree, kHeld };

  void lock_contended();

  Atomic<std::uint32_t> word_{kFree};
};

}  // namespace juc::detail
