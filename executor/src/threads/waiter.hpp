// How one thread waits in a WaitList and another wakes it.
//
// 1. A waiter leaves its list, under the owner's lock, in one of two ways: a waker chooses it, or
//    it withdraws after a timeout or an interrupt.
// 2. A chosen waiter does not return before its signal has arrived, and that is sent only after the
//    waker has unlocked. So a waker never touches a dead waiter, nor a lock that the woken thread
//    may go on to destroy.
// 3. Being chosen beats a timeout and an interrupt, whose flag then stays set. So no wake-up is
//    spent on a thread that ignores it.
#pragma once

#include "juc/detail/mutex.hpp"
#include "juc/detail/wait_list.hpp"
#include "juc/task.hpp"
#include "threads/thread_state.hpp"

namespace juc::detail {

struct Waiter {
  // Call after joining `list` and unlocking. True if chosen, false on timeout; either way it has
  // left the list. Throws InterruptedException. `mutex` guards `list`, which is a pointer because
  // the analysis counts passing a reference as a read.
  bool await(WaitList* list, Mutex& mutex, Instant deadline, bool interruptible = true)
      JUC_EXCLUDES(mutex);
  // The same, and tells `spin` how long a wait that was chosen took.
  bool await_timed_by(AdaptiveSpin& spin, WaitList* list, Mutex& mutex, Instant deadline,
                      bool interruptible = true) JUC_EXCLUDES(mutex);

  // The same, after spinning for the signal.
  template <class Useful = std::false_type>
  bool spin_and_await(AdaptiveSpin& spin, WaitList* list, Mutex& mutex, Instant deadline,
                      bool interruptible = true, Useful was_time_useful = {}) JUC_EXCLUDES(mutex) {
    const auto is_signalled = [this] { return thread.is_signalled(); };
    return deadline == 0 || spin.until(is_signalled, was_time_useful)
               ? await(list, mutex, deadline, interruptible)
               : await_timed_by(spin, list, mutex, deadline, interruptible);
  }

  ThreadState& thread = ThreadState::current();
  Task* item = nullptr;    // in a hand-off, the task to give or the place to receive it
  int permits = 0;         // that it wants of a semaphore
  bool is_poller = false;  // set by its waker; see IdleTakers
  Waiter* previous = nullptr;
  Waiter* next = nullptr;
  bool chosen = false;
};

// Holds a lock, and after releasing it wakes the waiters that were chosen meanwhile.
class JUC_SCOPED_LOCKABLE WakingLock {
 public:
  explicit WakingLock(Mutex& mutex) JUC_ACQUIRES(mutex) : mutex_(mutex) { mutex_.lock(); }
  WakingLock(const WakingLock&) = delete;
  WakingLock& operator=(const WakingLock&) = delete;

  [[gnu::always_inline]] ~WakingLock() JUC_RELEASES() {
    mutex_.unlock();
    if (!chosen_.empty()) [[unlikely]] {
      signal_chosen();
    }
  }

  // The list must not be empty.
  Waiter& wake_first(WaitList& list);

  void wake_all(WaitList& list) {
    while (!list.empty()) wake_first(list);
  }

 private:
  void signal_chosen();

  Mutex& mutex_;
  WaitList chosen_;
};

}  // namespace juc::detail
