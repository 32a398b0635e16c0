#include "juc/synchronizers.hpp"

#include "juc/detail/cleanup.hpp"
#include "os/mutex_lock.hpp"
#include "threads/waiter.hpp"

namespace juc {

using detail::deadline_after;
using detail::MutexLock;
using detail::Waiter;
using detail::WakingLock;

CountDownLatch::CountDownLatch(int count) : count_(count) {
  if (count < 0) throw IllegalArgumentException("a latch's count must not be negative");
}

void CountDownLatch::count_down() {
  WakingLock lock(mutex_);
  if (count_ > 0) --count_;
  if (count_ == 0) lock.wake_all(waiters_);
}

int CountDownLatch::get_count() const {
  const MutexLock lock(mutex_);
  return count_;
}

bool CountDownLatch::await(Duration timeout) {
  detail::ThreadState::current().throw_if_interrupted();
  return wait(timeout, /*interruptible=*/true);
}

void CountDownLatch::await_uninterruptibly() { wait(Duration::forever(), /*interruptible=*/false); }

bool CountDownLatch::wait(Duration timeout, bool interruptible) {
  Waiter waiter;
  {
    const MutexLock lock(mutex_);
    if (count_ == 0) return true;
    waiters_.push_back(waiter);
  }
  return waiter.await(&waiters_, mutex_, deadline_after(timeout), interruptible);
}

bool Condition::wait(Task unlock, Task relock, Duration timeout) {
  Waiter waiter;
  waiter.thread.throw_if_interrupted();
  {
    const MutexLock lock(mutex_);
    waiters_.push_back(waiter);
  }
  detail::Cleanup if_unlock_throws([&] {
    waiter.await(&waiters_, mutex_, /*deadline=*/0, /*interruptible=*/false);  // leaves the list
  });
  unlock();
  if_unlock_throws.dismiss();
  bool signalled = false;
  try {
    signalled = waiter.await(&waiters_, mutex_, deadline_after(timeout));
  } catch (const InterruptedException&) {
    relock();  // it may throw, so it cannot be a Cleanup
    throw;
  }
  relock();
  return signalled;
}

void Condition::signal() {
  WakingLock lock(mutex_);
  if (!waiters_.empty()) lock.wake_first(waiters_);
}

void Condition::signal_all() { WakingLock(mutex_).wake_all(waiters_); }

}  // namespace juc
