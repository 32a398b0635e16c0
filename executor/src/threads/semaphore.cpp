// Without waiters, a call is one compare-and-swap on the word.
#include <limits>

#include "juc/detail/cleanup.hpp"
#include "juc/synchronizers.hpp"
#include "threads/waiter.hpp"

namespace juc {
namespace {

// Out of line, so that the common calls need no stack frame: a compare-and-swap waits for the
// stores that would make one.
[[noreturn, gnu::cold, gnu::noinline]] void throw_negative() {
  throw IllegalArgumentException("the number of permits is negative");
}

[[noreturn, gnu::cold, gnu::noinline]] void throw_too_many() {
  throw IllegalStateException("the semaphore cannot hold more permits");
}

void check_permits(int permits) {
  if (permits < 0) throw_negative();
}

}  // namespace

[[gnu::always_inline]] inline bool Semaphore::take(int permits, std::int64_t unless_set) {
  for (std::int64_t word = word_.load(); permits_in(word) >= permits && (word & unless_set) == 0;) {
    if (word_.compare_exchange_strong(word, word - permits * kOnePermit)) return true;
  }
  return false;
}

// False, and adds nothing, unless the word's kHasWaiters is `only_if`.
[[gnu::always_inline]] inline bool Semaphore::add(int permits, std::int64_t only_if) {
  for (std::int64_t word = word_.load(); (word & kHasWaiters) == only_if;) {
    if (permits_in(word) > std::numeric_limits<int>::max() - permits) throw_too_many();
    if (word_.compare_exchange_strong(word, word + permits * kOnePermit)) return true;
  }
  return false;
}

void Semaphore::serve_waiters(detail::WakingLock& lock) {
  while (!waiters_.empty() && take(waiters_.front().permits, 0)) lock.wake_first(waiters_);
  if (waiters_.empty()) word_.fetch_and(~kHasWaiters);
}

bool Semaphore::try_acquire(int permits) {
  check_permits(permits);
  return take(permits, 0);
}

bool Semaphore::try_acquire(int permits, Duration timeout) {
  check_permits(permits);
  const detail::ThreadState* self = detail::platform::thread_slot();
  const bool is_interrupted = self != nullptr && self->is_interrupted();
  return (!is_interrupted && take(permits, kHasWaiters)) || wait_for(permits, timeout);
}

[[gnu::noinline]] bool Semaphore::wait_for(int permits, Duration timeout) {
  detail::Waiter waiter{.permits = permits};
  waiter.thread.throw_if_interrupted();
  {
    detail::WakingLock lock(mutex_);
    word_.fetch_or(kHasWaiters);
    waiters_.push_back(waiter);
    serve_waiters(lock);
  }
  // The next waiter may want fewer permits than this one did.
  detail::Cleanup if_it_gives_up([this] {
    detail::WakingLock lock(mutex_);
    serve_waiters(lock);
  });
  if (!waiter.spin_and_await(waiter.thread.spin(), &waiters_, mutex_,
                             detail::deadline_after(timeout)))
    return false;
  if_it_gives_up.dismiss();
  return true;
}

void Semaphore::release(int permits) {
  check_permits(permits);
  if (!add(permits, 0)) release_to_waiters(permits);
}

// Whoever takes the permits may destroy the semaphore at once, unless a thread waits in it. So only
// then is the lock touched after they are added.
[[gnu::noinline]] void Semaphore::release_to_waiters(int permits) {
  do {
    detail::WakingLock lock(mutex_);
    if (add(permits, kHasWaiters)) return serve_waiters(lock);
  } while (!add(permits, 0));
}

int Semaphore::drain_permits() {
  const std::int64_t word = word_.fetch_and(kHasWaiters);
  if (permits_in(word) < 0) release(0);  // somebody may be waiting for none
  return permits_in(word);
}

}  // namespace juc
