#include "queues/hand_off_queue.hpp"

#include <algorithm>

#include "os/assert.hpp"
#include "os/mutex_lock.hpp"

namespace juc::detail {

inline void HandOffQueue::assert_invariants() const {
  JUC_ASSERT(takers_.empty() || (buffer_.empty() && putters_.empty()));  // invariant 1
  JUC_ASSERT(putters_.empty() || buffer_.size() == capacity_);           // invariant 2
}

bool HandOffQueue::give(Task& task, WakingLock& lock) {
  assert_invariants();
  if (!takers_.empty()) {
    *lock.wake_first(takers_).item = std::move(task);
    ++hand_offs_;
  } else if (buffer_.size() < capacity_) {
    buffer_.push_back(task);
  } else {
    return false;
  }
  return true;
}

bool HandOffQueue::receive(Task& task, WakingLock& lock) {
  assert_invariants();
  if (!buffer_.empty()) {
    task = buffer_.pop_front();
    admit_putters(lock);
  } else if (!putters_.empty()) {
    task = std::move(*lock.wake_first(putters_).item);
  }
  return static_cast<bool>(task);
}

void HandOffQueue::admit_putters(WakingLock& lock) {
  while (!putters_.empty() && buffer_.size() < capacity_) {
    buffer_.push_back(*lock.wake_first(putters_).item);
  }
  buffer_.trim();
}

bool HandOffQueue::transfer_or_wait(Transfer transfer, Task& task, WaitList* list,
                                    Duration timeout) {
  Waiter waiter{.item = &task};
  // Java's synchronous queue notices an interrupt only when it finds no partner.
  if (capacity_ > 0) waiter.thread.throw_if_interrupted();
  std::uint64_t hand_offs_before = 0;
  {
    WakingLock lock(mutex_);
    if ((this->*transfer)(task, lock)) return true;
    waiter.thread.throw_if_interrupted();
    if (timeout <= Duration()) return false;
    fair_ ? list->push_back(waiter) : list->push_front(waiter);
    hand_offs_before = hand_offs_;
    assert_invariants();
  }
  const auto others_were_served = [&] {
    const MutexLock lock(mutex_);
    return hand_offs_ - hand_offs_before > AdaptiveSpin::kTasksWorthATimeSlice;
  };
  AdaptiveSpin& spin = list == &takers_ ? waiter.thread.spin_for_work() : waiter.thread.spin();
  return waiter.spin_and_await(spin, list, mutex_, deadline_after(timeout), /*interruptible=*/true,
                               others_were_served);
}

bool HandOffQueue::offer(Task& task) {
  WakingLock lock(mutex_);
  return give(task, lock);
}

bool HandOffQueue::offer_for(Task& task, Duration timeout) {
  return transfer_or_wait(&HandOffQueue::give, task, &putters_, timeout);
}

Task HandOffQueue::poll() {
  Task task;
  WakingLock lock(mutex_);
  receive(task, lock);
  return task;
}

Task HandOffQueue::poll_for(Duration timeout) {
  Task task;
  transfer_or_wait(&HandOffQueue::receive, task, &takers_, timeout);
  return task;
}

std::vector<Task> HandOffQueue::drain(std::size_t limit) {
  if (capacity_ > 0) return QueueBase::drain(limit);
  std::vector<Task> offered;
  WakingLock lock(mutex_);
  offered.reserve(putters_.count_up_to(limit));
  while (offered.size() < limit && !putters_.empty()) receive(offered.emplace_back(), lock);
  return offered;
}

void HandOffQueue::visit(const Visitor& look, std::size_t limit) const {
  const MutexLock lock(mutex_);
  for (std::size_t i = 0; i < std::min(limit, buffer_.size()); ++i) look(buffer_[i]);
}

int HandOffQueue::size() const {
  const MutexLock lock(mutex_);
  return static_cast<int>(buffer_.size());
}

int HandOffQueue::remaining_capacity() const { return static_cast<int>(capacity_) - size(); }

}  // namespace juc::detail
