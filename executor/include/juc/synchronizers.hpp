// Ways to block that an interrupt can end. Safe from any thread.
//
// Each wait throws InterruptedException if the flag is set on entry or while it waits, and returns
// false on timeout. Waiters are served in order of arrival.
#pragma once

#include "juc/detail/mutex.hpp"
#include "juc/detail/wait_list.hpp"
#include "juc/duration.hpp"
#include "juc/task.hpp"

namespace juc {

class CountDownLatch {
 public:
  explicit CountDownLatch(int count);

  void count_down();
  int get_count() const;

  bool await(Duration timeout = Duration::forever());
  // Waits through interrupts, and leaves the flag set.
  void await_uninterruptibly();

 private:
  bool wait(Duration timeout, bool interruptible);

  mutable detail::Mutex mutex_;
  detail::WaitList waiters_ JUC_GUARDED_BY(mutex_);
  int count_ JUC_GUARDED_BY(mutex_);
};

// Java's fair semaphore.
class Semaphore {
 public:
  explicit Semaphore(int permits) : permits_(permits) {}

  void acquire() { try_acquire(Duration::forever()); }
  bool try_acquire(Duration timeout);
  // Never waits, and so ignores the interrupt flag.
  bool try_acquire();
  void release();
  int available_permits() const;

 private:
  mutable detail::Mutex mutex_;
  detail::WaitList waiters_ JUC_GUARDED_BY(mutex_);
  int permits_ JUC_GUARDED_BY(mutex_);
};

// A condition variable for any lock, such as std::unique_lock<std::mutex>.
class Condition {
 public:
  // Holds `lock` again when it returns or throws.
  template <class Lock>
  bool await(Lock& lock, Duration timeout = Duration::forever()) {
    return wait([&lock] { lock.unlock(); }, [&lock] { lock.lock(); }, timeout);
  }

  void signal();
  void signal_all();

 private:
  bool wait(Task unlock, Task relock, Duration timeout);

  detail::Mutex mutex_;
  detail::WaitList waiters_ JUC_GUARDED_BY(mutex_);
};

}  // namespace juc
