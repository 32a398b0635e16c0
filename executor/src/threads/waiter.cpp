#include "threads/waiter.hpp"

#include "os/assert.hpp"
#include "os/mutex_lock.hpp"

namespace juc::detail {

std::size_t WaitList::count_up_to(std::size_t limit) const {
  std::size_t count = 0;
  for (const Waiter* waiter = first_; waiter != nullptr && count < limit; ++count) {
    waiter = waiter->next != first_ ? waiter->next : nullptr;
  }
  return count;
}

void WaitList::push_back(Waiter& waiter) {
  if (first_ == nullptr) {
    first_ = waiter.previous = waiter.next = &waiter;
    return;
  }
  waiter.next = first_;
  waiter.previous = first_->previous;
  waiter.previous->next = &waiter;
  first_->previous = &waiter;
}

void WaitList::push_front(Waiter& waiter) {
  push_back(waiter);
  first_ = &waiter;
}

void WaitList::erase(Waiter& waiter) {
  JUC_ASSERT(waiter.previous->next == &waiter && waiter.next->previous == &waiter);
  waiter.previous->next = waiter.next;
  waiter.next->previous = waiter.previous;
  if (first_ == &waiter) first_ = waiter.next == &waiter ? nullptr : waiter.next;
}

bool Waiter::await(WaitList* list, Mutex& mutex, Instant deadline, bool interruptible) {
  if (thread.park(deadline, interruptible)) {
    JUC_ASSERT(chosen);  // invariant 2: no signal is left over from an earlier wait
    return true;
  }
  bool was_chosen = false;
  {
    const MutexLock lock(mutex);
    was_chosen = chosen;
    if (!was_chosen) list->erase(*this);
  }
  if (was_chosen) {
    // A waker got in between the timeout or interrupt and the lock. Its signal is on the way.
    return thread.park(kNever, /*interruptible=*/false);
  }
  if (interruptible) thread.throw_if_interrupted();
  return false;
}

bool Waiter::await_timed_by(AdaptiveSpin& spin, WaitList* list, Mutex& mutex, Instant deadline,
                            bool interruptible) {
  const Instant start = platform::now();
  if (!await(list, mutex, deadline, interruptible)) return false;
  spin.slept_since(start, thread.latest_wake_up());
  return true;
}

Waiter& WakingLock::wake_first(WaitList& list) {
  JUC_ASSERT(!list.empty());
  Waiter& waiter = list.front();
  JUC_ASSERT(!waiter.chosen);  // invariant 1
  list.erase(waiter);
  waiter.chosen = true;
  chosen_.push_back(waiter);
  return waiter;
}

void WakingLock::signal_chosen() {
  while (!chosen_.empty()) {
    Waiter& waiter = chosen_.front();
    chosen_.erase(waiter);
    waiter.thread.signal();
  }
}

}  // namespace juc::detail
