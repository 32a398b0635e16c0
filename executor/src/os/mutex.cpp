#include "juc/detail/mutex.hpp"

#include "os/platform.hpp"

namespace juc::detail {

alignas(kCacheLine) constinit decltype(Mutex::sleepers_) Mutex::sleepers_{};

constinit bool Mutex::can_fence_other_threads_ = false;

// At load, since it takes milliseconds once a process has several threads.
[[gnu::constructor(101)]] void detect_fences() {
  Mutex::can_fence_other_threads_ = platform::can_fence_other_threads();
}

void Mutex::lock_contended() {
  for (unsigned round = 0; platform::pause_for_lock(round); ++round) {
    if (!is_locked() && try_lock()) return;
  }
  if (!is_cheap_to_unlock_) {
    // A thread that has slept cannot know whether others still sleep, so it takes the lock as
    // kHeldWithSleepers, and its unlock wakes the next.
    while (word_.exchange(kHeldWithSleepers) != kFree)
      platform::wait(word_, kHeldWithSleepers, kNever);
    return;
  }
  while (!try_lock()) {
    // The holder stores to the lock and then loads the sleepers' word; this does the reverse. With
    // a fence between the two on each side, at least one sees the other's store.
    sleepers_of(&word_).store(1);
    if (platform::fence_other_threads() && is_locked())
      platform::wait_while_set(sleepers_of(&word_));
  }
}

void Mutex::wake_sleeper(Atomic<std::uint32_t>* word) { platform::wake(word); }

// All of them, since they may be waiting for different locks.
void Mutex::wake_all_sleepers(std::atomic<std::uint32_t>& sleepers) {
  if (sleepers.exchange(0) != 0) platform::wake_all(sleepers);
}

}  // namespace juc::detail
