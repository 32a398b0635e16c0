// Ways to block that an interrupt can end. Safe from any thread.
//
// Each wait throws InterruptedException if the flag is set on entry or while it waits, and returns
// false on timeout. Waiters are served in order of arrival.
//
// What a thread did before count_down, release or signal happens before the end of a wait that the
// call helped to satisfy.
#pragma once

#include "juc/detail/mutex.hpp"
#include "juc/detail/wait_list.hpp"
#include "juc/duration.hpp"
#include "juc/task.hpp"

namespace juc {

class CountDownLatch {
 public:
  // Throws IllegalArgumentException for a negative count.
  explicit CountDownLatch(int count);

  // Releases every waiter when the count reaches zero, and does nothing after that.
  void count_down();
  int get_count() const;

  // Waits until the count is zero.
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
  // A negative number means that so many releases give no permit.
  explicit Semaphore(int permits) : permits_(permits) {}

  // These two wait for a permit, and take it.
  void acquire() { try_acquire(Duration::forever()); }
  bool try_acquire(Duration timeout);
  // Never waits, and so ignores the interrupt flag.
  bool try_acquire();
  // Adds a permit; any thread may. Throws IllegalStateException if the count would overflow an int.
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
  // Releases `lock`, which must be held, and waits for a signal; it never wakes without a cause.
  // Holds `lock` again when it returns or throws.
  template <class Lock>
  bool await(Lock& lock, Duration timeout = Duration::forever()) {
    return wait([&lock] { lock.unlock(); }, [&lock] { lock.lock(); }, timeout);
  }

  // Wakes the longest waiter, or all. With no waiter, the signal is lost.
  void signal();
  void signal_all();

 private:
  bool wait(Task unlock, Task relock, Duration timeout);

  detail::Mutex mutex_;
  detail::WaitList waiters_ JUC_GUARDED_BY(mutex_);
};

}  // namespace juc
