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
  for (int count = count_.load(); count > 1;) {
    if (count_.compare_exchange_strong(count, count - 1)) return;
  }
  open();
}

[[gnu::noinline]] void CountDownLatch::open() {
  WakingLock lock(mutex_);
  count_.store(0, std::memory_order_release);
  lock.wake_all(waiters_);
}

int CountDownLatch::get_count() const {
  // Whoever finds it zero may destroy the latch, so the thread that opened it must have left.
  if (const int count = count_.load(); count > 1) return count;
  const MutexLock lock(mutex_);
  return count_.load();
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
    if (count_.load() == 0) return true;
    waiters_.push_back(waiter);
  }
  return waiter.spin_and_await(waiter.thread.spin(), &waiters_, mutex_, deadline_after(timeout),
                               interruptible);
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
    signalled =
        waiter.spin_and_await(waiter.thread.spin(), &waiters_, mutex_, deadline_after(timeout));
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
