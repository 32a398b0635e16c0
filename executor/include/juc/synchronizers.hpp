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

/// Java's fair semaphore: a thread that waits for many permits holds up those behind it. Each call
/// throws IllegalArgumentException for a negative number of permits.
class Semaphore {
 public:
  /// A negative number means that so many releases give no permit.
  explicit Semaphore(int permits) : word_(permits * kOnePermit) {}

  /// Waits until it can take all of these permits at once.
  void acquire(int permits = 1) { try_acquire(permits, Duration::forever()); }
  /// The same, but gives up after `timeout`, with none.
  bool try_acquire(int permits, Duration timeout);
  /// The same for one permit.
  bool try_acquire(Duration timeout) { return try_acquire(1, timeout); }
  /// Never waits. So it ignores the interrupt flag and, as in Java, any waiting threads.
  bool try_acquire(int permits = 1);
  /// Adds permits; any thread may. Throws IllegalStateException if the count would overflow an int.
  void release(int permits = 1);
  /// Takes whatever is there, and returns how much that was. A negative count becomes zero.
  int drain_permits();
  /// How many could be taken now.
  int available_permits() const { return permits_in(word_.load()); }

 private:
  // While kHasWaiters is set, permits are added only under the lock.
  static constexpr std::int64_t kHasWaiters = 1;
  static constexpr std::int64_t kOnePermit = 2;
  static int permits_in(std::int64_t word) { return static_cast<int>(word >> 1); }

  bool take(int permits, std::int64_t unless_set);
  bool wait_for(int permits, Duration timeout) JUC_EXCLUDES(mutex_);
  bool add(int permits, std::int64_t only_if);
  void serve_waiters(detail::WakingLock& lock) JUC_REQUIRES(mutex_);

  detail::Atomic<std::int64_t> word_;
  detail::Mutex mutex_;
  detail::WaitList waiters_ JUC_GUARDED_BY(mutex_);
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
