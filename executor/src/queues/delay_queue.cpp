#include "queues/delay_queue.hpp"

#include <algorithm>

#include "juc/detail/cleanup.hpp"
#include "os/assert.hpp"
#include "os/mutex_lock.hpp"

namespace juc::detail {

void DelayQueue::add(TimerNode& node, DueTime due, Task& task, bool has_one_taker) {
  Task replaced;  // dies after the unlock
  WakingLock lock(mutex_);
  if (node.is_queued()) replaced = heap_.erase(node);
  heap_.push(node, due);
  node.task = std::move(task);
  // With several takers, the wake-up also decides whose turn it is, as in Java.
  const bool wakes_in_time = has_one_taker && timed_waiter_ != nullptr && timed_waiter_due_ <= due;
  if (heap_.front().node == &node && !wakes_in_time) {
    timed_waiter_ = nullptr;
    wake_next_timed_waiter(lock);
  }
}

Task DelayQueue::withdraw(TimerNode& node) {
  const MutexLock lock(mutex_);
  return node.is_queued() ? heap_.erase(node) : Task();
}

Task DelayQueue::take_first() {
  const MutexLock lock(mutex_);
  return heap_.empty() ? Task() : heap_.erase(*heap_.front().node);
}

std::optional<AnyFuture> DelayQueue::find_next(const Predicate& matches, std::size_t& place) const {
  const MutexLock lock(mutex_);
  for (place = std::min(place, heap_.size()); place > 0;) {
    const Task& task = heap_.entries()[--place].node->task;
    if (matches(task)) return task.future();
  }
  return std::nullopt;
}

bool DelayQueue::offer(Task& /*task*/) {
  throw IllegalArgumentException("a scheduled pool's queue takes tasks only through the pool");
}

void DelayQueue::wake_next_timed_waiter(WakingLock& lock) {
  if (timed_waiter_ == nullptr && !heap_.empty() && !takers_.empty()) lock.wake_first(takers_);
}

Task DelayQueue::take_due() {
  if (heap_.empty()) return {};
  // A backlog of due timers needs the clock only once.
  if (heap_.front().due > latest_clock_reading_) latest_clock_reading_ = due_now();
  return heap_.front().due <= latest_clock_reading_ ? heap_.erase(*heap_.front().node) : Task();
}

Task DelayQueue::poll() {
  const MutexLock lock(mutex_);
  return take_due();
}

Task DelayQueue::poll_for(Duration timeout) {
  ThreadState& self = ThreadState::current();
  self.throw_if_interrupted();
  const Instant deadline = deadline_after(timeout);
  const auto stop_being_timed_waiter = [&]() JUC_REQUIRES(mutex_) {
    if (timed_waiter_ == &self) timed_waiter_ = nullptr;
  };
  while (true) {
    Waiter waiter{.thread = self};
    Instant alarm = deadline;
    {
      WakingLock lock(mutex_);
      stop_being_timed_waiter();
      Task task = take_due();
      if (task || has_passed(deadline)) {
        // A look that could not have waited, and found nothing, changes nothing.
        if (task || deadline != 0) wake_next_timed_waiter(lock);
        return task;
      }
      if (!heap_.empty() && timed_waiter_ == nullptr) {
        const auto due = static_cast<Instant>(std::min<DueTime>(heap_.front().due, kNever));
        if (due <= deadline) {
          timed_waiter_ = &self;
          alarm = due;
          timed_waiter_due_ = heap_.front().due;
        }
      }
      // Invariant 1: this taker sleeps past the first timer only if another will wake for it.
      JUC_ASSERT(heap_.empty() || timed_waiter_ != nullptr ||
                 static_cast<DueTime>(alarm) < heap_.front().due);
      takers_.push_back(waiter);
    }
    if (alarm != deadline) ask_for_punctual_wake_ups();
    Cleanup if_interrupted([&] {
      WakingLock lock(mutex_);
      stop_being_timed_waiter();
      wake_next_timed_waiter(lock);
    });
    waiter.await(&takers_, mutex_, alarm);
    if_interrupted.dismiss();
  }
}

TimerNode* DelayQueue::first_match(const Predicate& matches) const {
  const TimerHeap::Entry* first = nullptr;
  for (const TimerHeap::Entry& entry : heap_.entries()) {
    if ((first == nullptr || entry < *first) && matches(entry.node->task)) first = &entry;
    if (first == &heap_.front()) break;
  }
  return first != nullptr ? first->node : nullptr;
}

std::vector<TimerHeap::Entry> DelayQueue::first_matches(const Predicate& matches,
                                                        std::size_t limit) const {
  std::vector<TimerHeap::Entry> found;
  const auto add_if_it_matches = [&](const TimerHeap::Entry& entry) {
    if (matches(entry.node->task)) found.push_back(entry);
    return found.size() < limit;
  };
  if (limit >= heap_.size()) {
    std::ranges::for_each(heap_.entries(), add_if_it_matches);
    std::sort(found.begin(), found.end());
  } else if (limit > 0) {
    heap_.visit_in_order(add_if_it_matches);
  }
  return found;
}

std::vector<Task> DelayQueue::drain(std::size_t limit) {
  std::vector<Task> due;
  const MutexLock lock(mutex_);
  due.reserve(std::min(limit, heap_.size()));
  while (due.size() < limit) {
    Task task = take_due();
    if (!task) break;
    due.push_back(std::move(task));
  }
  return due;
}

void DelayQueue::visit(const Visitor& look, std::size_t limit) const {
  const MutexLock lock(mutex_);
  for (const auto& entry : first_matches(any_task, limit)) look(entry.node->task);
}

int DelayQueue::size() const {
  const MutexLock lock(mutex_);
  return static_cast<int>(heap_.size());
}

}  // namespace juc::detail
