#include "fifo_queue.hpp"

#include <algorithm>
#include <mutex>
#include <ranges>

namespace juc::detail {
namespace {

// A slot was last written by another core, and the next lock operation would wait for it.
constexpr std::size_t kSlotsAhead = 24;

}  // namespace

FifoQueue::~FifoQueue() {
  while (poll()) {
  }
  if (tail_.cursor.segment != nullptr) stock_.recycle(tail_.cursor.segment);
}

bool FifoQueue::offer(Task& task) {
  WakingLock lock(tail_.mutex);
  const std::uint64_t added = tail_.count.load(std::memory_order_relaxed);
  if (added - tail_.other_count >= capacity_) {
    tail_.other_count = head_.count.load(std::memory_order_acquire);
    if (added - tail_.other_count >= capacity_) return false;
  }
  if (tail_.cursor.index == Segment::kSlots) [[unlikely]] {
    extend_tail();
  }
  Task* slot = tail_.cursor.segment->slot(tail_.cursor.index++);
  ::new (slot) Task(std::move(task));
  prefetch_for_writing(slot + kSlotsAhead);
  tail_.count.store(added + 1, std::memory_order_release);
  takers_.task_added(lock);
  return true;
}

void FifoQueue::extend_tail() {
  Segment* full = tail_.cursor.segment;
  Segment* segment = stock_.get(tail_.count.load(std::memory_order_relaxed) -
                                head_.count.load(std::memory_order_relaxed));
  (full != nullptr ? full->next : first_segment_) = segment;
  tail_.cursor = {segment, 0};
}

bool FifoQueue::offer_for(Task& task, Duration timeout) {
  ThreadState::current().throw_if_interrupted();
  const Instant deadline = deadline_after(timeout);
  while (!offer(task)) {
    Waiter waiter;
    {
      const std::lock_guard lock(head_.mutex);
      if (fresh_tasks() < capacity_) continue;
      putters_.push_back(waiter);
    }
    if (!waiter.await(putters_, head_.mutex, deadline)) return false;
    if (offer_in_turn(task)) break;
  }
  return true;
}

// For a woken producer. The next one is signalled when the lock goes, so after this offer.
bool FifoQueue::offer_in_turn(Task& task) {
  WakingLock lock(head_.mutex);
  putter_woken_ = false;
  if (fresh_tasks() + 1 < capacity_) wake_putter(lock);
  return offer(task);
}

void FifoQueue::wake_putter(WakingLock& head_lock) {
  if (putters_.empty() || putter_woken_) return;
  putter_woken_ = true;
  head_lock.wake_first(putters_);
}

// Under the head lock: how many tasks may be taken.
std::uint64_t FifoQueue::fresh_tasks() const {
  return tail_.count.load(std::memory_order_acquire) - head_.count.load(std::memory_order_relaxed);
}

bool FifoQueue::has_task() const {
  const std::uint64_t taken = head_.count.load(std::memory_order_acquire);
  return tail_.count.load(std::memory_order_acquire) != taken;
}

// A task must be queued at or after the cursor.
Task* FifoQueue::next_slot(Cursor& cursor) const {
  if (cursor.index == Segment::kSlots) [[unlikely]] {
    cursor = {cursor.segment != nullptr ? cursor.segment->next : first_segment_, 0};
  }
  return cursor.segment->slot(cursor.index++);
}

// The queue must not be empty.
Task FifoQueue::pop(WakingLock& head_lock) {
  Segment* before = head_.cursor.segment;
  Task* slot = next_slot(head_.cursor);
  Task task(std::move(*slot));
  slot->~Task();
  if (head_.cursor.segment != before && before != nullptr) [[unlikely]] {
    stock_.recycle(before);
  }
  head_.count.store(head_.count.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  wake_putter(head_lock);
  return task;
}

Task FifoQueue::poll() {
  WakingLock lock(head_.mutex);
  const std::uint64_t taken = head_.count.load(std::memory_order_relaxed);
  if (head_.other_count <= taken) {
    // Each look at the tail stalls the producer. A taker on its heels would look for every few
    // tasks and slow both, so it lets a batch build up first.
    constexpr std::uint64_t kAmpleBatch = 256;
    if (latest_batch_ > 1 && latest_batch_ < kAmpleBatch) platform::linger(/*microseconds=*/1);
    latest_batch_ = fresh_tasks();
    if (latest_batch_ == 0) return {};
    head_.other_count = taken + latest_batch_;
  }
  // Only a slot that the producer is done with: taking any other from it would stall it.
  if (head_.other_count - taken > 2 * kSlotsAhead && head_.cursor.segment != nullptr) {
    prefetch_for_writing(head_.cursor.segment->slot(head_.cursor.index + kSlotsAhead));
  }
  return pop(lock);
}

Task FifoQueue::poll_for(Duration timeout) {
  ThreadState::current().throw_if_interrupted();
  Task task = poll();
  if (!task && timeout > Duration()) [[unlikely]] {
    task = takers_.wait(*this, tail_.mutex, deadline_after(timeout));
  }
  return task;
}

std::vector<Task> FifoQueue::remove_if(const Predicate& matches, std::size_t limit) {
  std::vector<Task> removed;
  WakingLock lock(head_.mutex);
  std::vector<Task*> seen;
  std::vector<std::size_t> found;
  Cursor cursor = head_.cursor;
  for (int left = size(); left > 0 && found.size() < limit; --left) {
    seen.push_back(next_slot(cursor));
    if (matches(*seen.back())) found.push_back(seen.size() - 1);
  }
  removed.reserve(found.size());  // nothing below can throw
  for (const std::size_t position : found) removed.push_back(std::move(*seen[position]));

  // Close the gaps towards the tail, so that they end up at the head and can be popped.
  auto gap = seen.rbegin();
  for (Task* slot : std::views::reverse(seen)) {
    if (*slot) **gap++ = std::move(*slot);
  }
  for (std::size_t i = 0; i < removed.size(); ++i) pop(lock);
  // Either a shutdown's size() comes later and sees this, or the caller will see the shutdown.
  const std::lock_guard order_with_size(tail_.mutex);
  return removed;
}

std::vector<TaskInfo> FifoQueue::snapshot(std::size_t limit) const {
  std::vector<TaskInfo> tasks;
  const std::lock_guard lock(head_.mutex);
  Cursor cursor = head_.cursor;
  for (auto left = std::min<std::uint64_t>(fresh_tasks(), limit); left > 0; --left) {
    tasks.emplace_back(*next_slot(cursor));
  }
  return tasks;
}

int FifoQueue::size() const {
  // The lock orders this with every offer, which shutdown relies on not to miss a task.
  const std::lock_guard lock(tail_.mutex);
  return static_cast<int>(tail_.count.load(std::memory_order_relaxed) - head_.count.load());
}

int FifoQueue::remaining_capacity() const { return static_cast<int>(capacity_) - size(); }

}  // namespace juc::detail
