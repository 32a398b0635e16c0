// The library's own lock, for critical sections of a few dozen instructions.
//
// Unlike std::mutex it backs off before it sleeps, which leaves the lock's cache line with one
// thread for many turns in a row, and any thread may unlock it.
#pragma once

#include <array>
#include <cstdint>

#include "juc/detail/atomic.hpp"
#include "juc/detail/lock_annotations.hpp"

namespace juc::detail {

class JUC_LOCKABLE Mutex {
 public:
  // Unlocking is then a plain store, which halves the cost of a turn. In return a thread that has
  // to sleep makes every CPU run the fence that the unlock left out. Only for a lock that no other
  // copy of the library uses.
  struct CheapToUnlock {};

  // Every operation is sequentially consistent, and a failed try_lock counts as a load.
  constexpr Mutex() = default;
  explicit Mutex(CheapToUnlock) : is_cheap_to_unlock_(can_fence_other_threads_) {}

  [[gnu::always_inline]] bool try_lock() JUC_ACQUIRES_IF_TRUE {
    std::uint32_t expected = kFree;
    return word_.compare_exchange_strong(expected, kHeld);
  }

  [[gnu::always_inline]] void lock() JUC_ACQUIRES() {
    if (!try_lock()) [[unlikely]] {
      lock_contended();
    }
  }

  [[gnu::always_inline]] void unlock() JUC_RELEASES() {
    Atomic<std::uint32_t>* word = &word_;  // the next holder may destroy the lock
    if (is_cheap_to_unlock_) {
      word->store(kFree, std::memory_order_release);
      std::atomic_signal_fence(std::memory_order_seq_cst);
      if (sleepers_of(word).load(std::memory_order_relaxed) != 0) [[unlikely]] {
        wake_all_sleepers(sleepers_of(word));
      }
    } else if (word->exchange(kFree) == kHeldWithSleepers) [[unlikely]] {
      wake_sleeper(word);
    }
  }

  // Tells the analysis of a lock() that it cannot see. Each use says where that was.
  void assume_held() const JUC_ASSUMES_HELD {}

  bool is_locked() const { return word_.load() != kFree; }

  // Returns having seen all that was done under the lock by calls that had already returned.
  void wait_for_holder() JUC_EXCLUDES(this) {
    if (!is_locked()) return;
    lock();
    unlock();
  }

 private:
  enum : std::uint32_t { kFree, kHeld, kHeldWithSleepers };

  // Threads that wait for a cheap lock sleep on one of these words, which is 1 while any does.
  static std::array<std::atomic<std::uint32_t>, 256> sleepers_;

  static std::atomic<std::uint32_t>& sleepers_of(const void* word) {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;  // spreads aligned addresses
    return sleepers_[reinterpret_cast<std::uintptr_t>(word) * kGoldenRatio >> 56];
  }

  static bool can_fence_other_threads_;
  friend void detect_fences();

  static void wake_sleeper(Atomic<std::uint32_t>* word);
  static void wake_all_sleepers(std::atomic<std::uint32_t>& sleepers);
  void lock_contended() JUC_ACQUIRES();

  Atomic<std::uint32_t> word_{kFree};
  const bool is_cheap_to_unlock_ = false;
};

}  // namespace juc::detail
