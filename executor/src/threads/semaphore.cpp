// Without waiters, a call is one compare-and-swap on the word.
#include <limits>

#include "juc/detail/cleanup.hpp"
#include "juc/synchronizers.hpp"
#include "threads/waiter.hpp"

namespace juc {
namespace {

void check_permits(int permits) {
  if (permits < 0) throw IllegalArgumentException("the number of permits is negative");
}

}  // namespace

bool Semaphore::take(int permits, std::int64_t unless_set) {
  for (std::int64_t word = word_.load(); permits_in(word) >= permits && (word & unless_set) == 0;) {
    if (word_.compare_exchange_strong(word, word - permits * kOnePermit)) return true;
  }
  return false;
}

// False, and adds nothing, unless the word's kHasWaiters is `only_if`.
bool Semaphore::add(int permits, std::int64_t only_if) {
  for (std::int64_t word = word_.load(); (word & kHasWaiters) == only_if;) {
    if (permits_in(word) > std::numeric_limits<int>::max() - permits)
      throw IllegalStateException("the semaphore cannot hold more permits");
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
  detail::ThreadState::current().throw_if_interrupted();
  return take(permits, kHasWaiters) || wait_for(permits, timeout);
}

bool Semaphore::wait_for(int permits, Duration timeout) {
  detail::Waiter waiter{.permits = permits};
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
  if (!waiter.await(&waiters_, mutex_, detail::deadline_after(timeout))) return false;
  if_it_gives_up.dismiss();
  return true;
}

void Semaphore::release(int permits) {
  check_permits(permits);
  // Whoever takes the permits may destroy the semaphore at once, unless a thread waits in it. So
  // only then is the lock touched after they are added.
  while (!add(permits, 0)) {
    detail::WakingLock lock(mutex_);
    if (add(permits, kHasWaiters)) return serve_waiters(lock);
  }
}

int Semaphore::drain_permits() {
  const std::int64_t word = word_.fetch_and(kHasWaiters);
  if (permits_in(word) < 0) release(0);  // somebody may be waiting for none
  return permits_in(word);
}

}  // namespace juc
