/// @file
/// Ways to block that an interrupt can end. Safe from any thread.
///
/// Each wait throws InterruptedException if the flag is set on entry or while it waits, and returns
/// false on timeout. Waiters are served in order of arrival.
///
/// What a thread did before count_down, release or signal happens before the end of a wait that the
/// call helped to satisfy.
#pragma once

#include "juc/detail/mutex.hpp"
#include "juc/detail/wait_list.hpp"
#include "juc/duration.hpp"
#include "juc/task.hpp"

namespace juc {

/// Lets threads wait until a count reaches zero. Safe from any thread.
///
/// What a thread did before a count_down() that lowered the count happens before the end of a wait
/// that finds it zero.
class CountDownLatch {
 public:
  /// Starts at `count`. Throws IllegalArgumentException if that is negative.
  explicit CountDownLatch(int count);

  /// Lowers the count by one, and releases every waiter when it reaches zero. Does nothing after
  /// that.
  void count_down();
  /// The count now.
  int get_count() const;

  /// Waits until the count is zero. False on timeout. Throws InterruptedException if the flag is
  /// set on entry or while it waits.
  bool await(Duration timeout = Duration::forever());
  /// Waits until the count is zero, through interrupts, and leaves the flag set.
  void await_uninterruptibly();

 private:
  void open();
  bool wait(Duration timeout, bool interruptible);

  mutable detail::Mutex mutex_;
  detail::WaitList waiters_ JUC_GUARDED_BY(mutex_);
  detail::Atomic<int> count_;  // reaches zero only under the lock
};

/// Java's fair semaphore: a thread that waits for many permits holds up those behind it. Each call
/// throws IllegalArgumentException for a negative number of permits.
///
/// Safe from any thread. Waiters are served in order of arrival. What a thread did before release()
/// happens before the end of a wait that the call helped to satisfy.
class Semaphore {
 public:
  /// Starts with `permits`. Only here may the number be negative: so many releases then give no
  /// permit.
  explicit Semaphore(int permits) : word_(permits * kOnePermit) {}

  /// Waits until it can take all of these permits at once. Throws InterruptedException if the flag
  /// is set on entry or while it waits.
  void acquire(int permits = 1) { try_acquire(permits, Duration::forever()); }
  /// As acquire(), but after `timeout` returns false, having taken none.
  bool try_acquire(int permits, Duration timeout);
  /// As acquire() for one permit, but returns false after `timeout`.
  bool try_acquire(Duration timeout) { return try_acquire(1, timeout); }
  /// Takes the permits if all are there, and otherwise returns false. It never waits, so it ignores
  /// the interrupt flag and, as in Java, any waiting threads.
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
  void release_to_waiters(int permits) JUC_EXCLUDES(mutex_);
  void serve_waiters(detail::WakingLock& lock) JUC_REQUIRES(mutex_);

  detail::Atomic<std::int64_t> word_;
  detail::Mutex mutex_;
  detail::WaitList waiters_ JUC_GUARDED_BY(mutex_);
};

/// A condition variable for any lock, such as `std::unique_lock<std::mutex>`. Safe from any thread.
///
/// What a thread did before it signalled happens before the end of a wait that the signal ends.
class Condition {
 public:
  /// Releases `lock`, which must be held, and waits for a signal; it never wakes without a cause.
  /// Holds `lock` again when it returns or throws.
  /// False on timeout. Throws InterruptedException if the flag is set on entry or while it waits.
  template <class Lock>
  bool await(Lock& lock, Duration timeout = Duration::forever()) {
    return wait([&lock] { lock.unlock(); }, [&lock] { lock.lock(); }, timeout);
  }

  /// Wakes the thread that has waited longest. With no waiter, the signal is lost.
  void signal();
  /// Wakes every waiting thread. With no waiter, the signal is lost.
  void signal_all();

 private:
  bool wait(Task unlock, Task relock, Duration timeout);

  detail::Mutex mutex_;
  detail::WaitList waiters_ JUC_GUARDED_BY(mutex_);
};

}  // namespace juc
