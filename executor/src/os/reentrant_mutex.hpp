// A lock that its holder may take again, since user code runs under the pool's.
#pragma once

#include <atomic>

#include "juc/detail/mutex.hpp"
#include "os/assert.hpp"
#include "os/platform.hpp"

namespace juc::detail {

class JUC_LOCKABLE ReentrantMutex {
 public:
  void lock() JUC_ACQUIRES() {
    if (!is_held_by_this_thread()) {
      mutex_.lock();
      holder_.store(&platform::thread_slot(), std::memory_order_relaxed);
    }
    ++depth_;
  }

  void unlock() JUC_RELEASES() {
    JUC_ASSERT(is_held_by_this_thread() && depth_ > 0);
    if (--depth_ > 0) return;
    holder_.store(nullptr, std::memory_order_relaxed);
    mutex_.unlock();
  }

  // A thread can only read its own address here if it wrote it, so this orders nothing.
  bool is_held_by_this_thread() const {
    return holder_.load(std::memory_order_relaxed) == &platform::thread_slot();
  }

 private:
  Mutex mutex_{Mutex::CheapToUnlock()};
  // The address of the holder's slot, since making a ThreadState could fail.
  std::atomic<ThreadState**> holder_{nullptr};
  int depth_ JUC_GUARDED_BY(mutex_) = 0;
};

}  // namespace juc::detail
