#include "juc/detail/mutex.hpp"

#include "platform.hpp"

namespace juc::detail {

void Mutex::lock_contended() {
  for (unsigned round = 0; platform::pause_for_lock(round); ++round) {
    if (!is_locked() && try_lock()) return;
  }
  // Whoever gets the lock this way cannot know that it was the last sleeper, so it keeps the mark.
  while (word_.exchange(kHeldWithSleepers, std::memory_order_acquire) != kFree) {
    platform::wait(word_, kHeldWithSleepers, kNever);
  }
}

void Mutex::wake_sleeper(Atomic<std::uint32_t>* word) { platform::wake(word); }

}  // namespace juc::detail
