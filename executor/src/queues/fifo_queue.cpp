#include "queues/fifo_queue.hpp"

#include <algorithm>

#include "juc/detail/cleanup.hpp"
#include "os/assert.hpp"
#include "os/mutex_lock.hpp"

namespace juc::detail {
namespace {

// How far ahead slots are prefetched. Another core wrote them last, and the next lock operation
// would wait for the cache miss.
constexpr std::size_t kSlotsAhead = 24;

}  // namespace

FifoQueue::~FifoQueue() {
  while (poll()) {
  }
  if (tail_.cursor.segment != nullptr) Segment::recycle(tail_.cursor.segment);
  Segment::trim_stock();
}

bool FifoQueue::offer(Task& task) {
  const Offer first_try = try_add(task);
  if (first_try != Offer::kSeemsFull) return first_try == Offer::kAdded;
  head_.mutex.wait_for_holder();
  return try_add(task) == Offer::kAdded;
}

[[gnu::always_inline]] inline FifoQueue::Offer FifoQueue::try_add(Task& task) {
  WakingLock lock(tail_.mutex);
  const std::uint64_t added = tail_.count.load(std::memory_order_relaxed);
  JUC_ASSERT(added - tail_.other_count <= capacity_);  // invariant 2
  if (added - tail_.other_count >= capacity_) {
    const Offer refusal = head_.mutex.is_locked() ? Offer::kSeemsFull : Offer::kFull;
    tail_.other_count = head_.count.load();
    if (added - tail_.other_count >= capacity_) return refusal;
  }
  if (tail_.cursor.slot == tail_.cursor.end) [[unlikely]] {
    extend_tail();
  }
  Task* slot = tail_.cursor.slot++;
  TaskAccess::move_to(slot, task);
  prefetch_for_writing(slot + kSlotsAhead);
  tail_.latest_thread.store(&platform::thread_slot(), std::memory_order_relaxed);
  tail_.count.store(added + 1, std::memory_order_release);
  takers_.task_added(lock);
  return Offer::kAdded;
}

void FifoQueue::extend_tail() {
  const std::uint64_t added = tail_.count.load(std::memory_order_relaxed);
  const bool is_busy = added - added_when_idle_ >= 2 * kSlotsInSmallSegment;
  Segment* segment = is_busy ? Segment::make_large() : Segment::make_small();
  segment->previous = tail_.cursor.segment;
  (segment->previous != nullptr ? segment->previous->next : first_) = segment;
  tail_.cursor = SlotCursor(segment);
}

void FifoQueue::going_idle() {
  {
    const MutexLock lock(head_.mutex);
    give_back_large_segment();
  }
  Segment::trim_stock();
}

// An empty queue keeps at most a small segment.
void FifoQueue::give_back_large_segment() {
  const MutexLock lock(tail_.mutex);
  if (visible_tasks() > 0) return;
  added_when_idle_ = tail_.count.load(std::memory_order_relaxed);
  if (tail_.cursor.segment == nullptr || !tail_.cursor.segment->is_large()) return;
  JUC_ASSERT(head_.cursor.slot == tail_.cursor.slot);  // invariant 1
  Segment::recycle(tail_.cursor.segment);
  head_.cursor = tail_.cursor = {};
}

bool FifoQueue::offer_for(Task& task, Duration timeout) {
  ThreadState::current().throw_if_interrupted();
  const Instant deadline = deadline_after(timeout);
  while (!offer(task)) {
    Waiter waiter;
    {
      const MutexLock lock(head_.mutex);
      if (visible_tasks() < capacity_) continue;
      putters_.push_back(waiter);
    }
    if (!waiter.await(&putters_, head_.mutex, deadline)) return false;
    if (offer_after_waking(task)) break;
  }
  return true;
}

// For a woken producer. The next one is signalled when the lock goes, so after this offer.
bool FifoQueue::offer_after_waking(Task& task) {
  WakingLock lock(head_.mutex);
  JUC_ASSERT(putter_woken_);  // invariant 7
  putter_woken_ = false;
  if (visible_tasks() + 1 < capacity_) wake_putter(lock);
  Cleanup if_it_throws([&]() JUC_REQUIRES(head_.mutex) { wake_putter(lock); });
  const bool is_added = try_add(task) == Offer::kAdded;
  if_it_throws.dismiss();
  return is_added;
}

void FifoQueue::wake_putter(WakingLock& head_lock) {
  if (putters_.empty() || putter_woken_) return;
  putter_woken_ = true;
  head_lock.wake_first(putters_);
}

// How many tasks may be taken. It can miss an offer that has only just returned (8).
std::uint64_t FifoQueue::visible_tasks() const {
  return tail_.count.load() - head_.count.load(std::memory_order_relaxed);
}

// The same, but counting every offer that has returned.
std::uint64_t FifoQueue::exact_tasks() const {
  tail_.mutex.wait_for_holder();
  return visible_tasks();
}

bool FifoQueue::has_more_than(std::uint32_t tasks) const {
  const std::uint64_t taken = head_.count.load();
  return tail_.count.load() - taken > tasks;
}

// The queue must not be empty.
SlotCursor FifoQueue::head_cursor() const {
  return head_.cursor.segment != nullptr ? head_.cursor : SlotCursor(first_);
}

// The queue must not be empty.
void FifoQueue::enter_next_segment() {
  Segment* used = head_.cursor.segment;
  JUC_ASSERT(head_.cursor.slot == head_.cursor.end);
  JUC_ASSERT((used != nullptr ? used->next : first_) != nullptr);  // invariants 3 and 4
  head_.cursor = SlotCursor(used != nullptr ? used->next : first_);
  if (used != nullptr) Segment::recycle(used);
}

void FifoQueue::count_taken(std::uint64_t tasks, WakingLock& head_lock) {
  JUC_ASSERT_ON_ATOMICS(tasks <= visible_tasks());  // invariant 2
  head_.count.store(head_.count.load(std::memory_order_relaxed) + tasks, std::memory_order_release);
  wake_putter(head_lock);
}

// The first `slots` tasks have been moved from, so they need no destructor.
void FifoQueue::drop_empty_slots(std::size_t slots, WakingLock& head_lock) {
  if (slots == 0) return;
  for (std::size_t left = slots; left > 0;) {
    if (head_.cursor.slot == head_.cursor.end) enter_next_segment();
    const std::size_t step =
        std::min(left, static_cast<std::size_t>(head_.cursor.end - head_.cursor.slot));
    head_.cursor.slot += step;
    left -= step;
  }
  count_taken(slots, head_lock);
  if (visible_tasks() > 0) return;
  give_back_large_segment();
  Segment::trim_stock();
}

// Reading the tail's count takes its cache line from the producer. A taker that is just behind
// another thread would read it every few tasks and slow both, so it pauses first.
void FifoQueue::let_a_batch_build_up() const {
  constexpr std::uint64_t kAmpleBatch = 256;
  constexpr int kBatchBuildUpMicros = 1;
  if (latest_batch_ > 1 && latest_batch_ < kAmpleBatch && !was_batch_own_)
    platform::busy_wait(kBatchBuildUpMicros);
}

Task FifoQueue::poll() { return take_if_any(/*will_wait=*/false); }

Task FifoQueue::take_if_any(bool will_wait) {
  WakingLock lock(head_.mutex);
  const std::uint64_t taken = head_.count.load(std::memory_order_relaxed);
  if (head_.other_count <= taken) {
    let_a_batch_build_up();
    latest_batch_ = visible_tasks();
    // A taker that waits will look again, under the tail lock.
    if (latest_batch_ == 0 && !will_wait) latest_batch_ = exact_tasks();
    if (latest_batch_ == 0) {
      // A worker polls once without waiting and then waits, which frees a large segment. Two empty
      // polls in a row suggest a caller that never waits, so the segment is freed here.
      const bool is_large = head_.cursor.segment != nullptr && head_.cursor.segment->is_large();
      if (!will_wait && std::exchange(was_found_empty_, true) && is_large) {
        give_back_large_segment();
        Segment::trim_stock();
      }
      return {};
    }
    was_found_empty_ = false;
    was_batch_own_ =
        tail_.latest_thread.load(std::memory_order_relaxed) == &platform::thread_slot();
    head_.other_count = taken + latest_batch_;
  }
  if (head_.cursor.slot == head_.cursor.end) [[unlikely]] {
    enter_next_segment();
  }
  // Only a slot that the producer is done with: taking any other from it would stall it.
  if (head_.other_count - taken > 2 * kSlotsAhead)
    prefetch_for_writing(head_.cursor.slot + kSlotsAhead);
  Task task(std::move(*head_.cursor.slot++));
  JUC_ASSERT(task);  // invariants 1 and 3
  count_taken(1, lock);
  return task;
}

Task FifoQueue::poll_for(Duration timeout) {
  ThreadState::current().throw_if_interrupted();
  const bool will_wait = timeout > Duration();
  Task task = take_if_any(will_wait);
  if (!task && will_wait) [[unlikely]] {
    task = takers_.wait(*this, tail_.mutex, deadline_after(timeout));
  }
  return task;
}

Task FifoQueue::remove(Ticket ticket) {
  WakingLock lock(head_.mutex);
  std::size_t left = exact_tasks();
  if (left > 0 && head_.cursor.slot == head_.cursor.end) enter_next_segment();
  for (SlotCursor cursor = head_.cursor; left > 0;) {
    const std::span<Task> run = cursor.next_run(left);
    left -= run.size();
    // Not ranges::find, which g++ does not unroll.
    const auto found = std::find_if(run.begin(), run.end(),
                                    [ticket](const Task& task) { return task.ticket() == ticket; });
    if (found == run.end()) continue;
    Task task = std::move(*found);
    close_gap(cursor.segment, &*found);
    drop_empty_slots(1, lock);
    return task;
  }
  return {};
}

// Moves each task before an empty slot back by one.
void FifoQueue::close_gap(Segment* segment, Task* gap) {
  for (; segment != head_.cursor.segment; segment = segment->previous) {
    TaskAccess::relocate(segment->begin() + 1, segment->begin(), gap - segment->begin());
    gap = segment->previous->end() - 1;
    TaskAccess::relocate(segment->begin(), gap, 1);
  }
  TaskAccess::relocate(head_.cursor.slot + 1, head_.cursor.slot, gap - head_.cursor.slot);
}

std::vector<Task> FifoQueue::drain(std::size_t limit) {
  std::vector<Task> tasks;
  WakingLock lock(head_.mutex);
  const std::size_t count = std::min<std::size_t>(exact_tasks(), limit);
  if (count == 0) return tasks;
  tasks.reserve(count);
  prepare_to_fill(tasks.data(), count * sizeof(Task));
  for (SlotCursor cursor = head_cursor(); tasks.size() < count;) {
    const std::span<Task> run = cursor.next_run(count - tasks.size());
    tasks.resize(tasks.size() + run.size());
    TaskAccess::relocate(tasks.data() + tasks.size() - run.size(), run.data(), run.size());
  }
  drop_empty_slots(count, lock);
  return tasks;
}

void FifoQueue::visit(const Visitor& look, std::size_t limit) const {
  const MutexLock lock(head_.mutex);
  std::uint64_t left = std::min<std::uint64_t>(exact_tasks(), limit);
  if (left == 0) return;
  for (SlotCursor cursor = head_cursor(); left > 0; --left) look(cursor.next());
}

int FifoQueue::size() const {
  head_.mutex.wait_for_holder();
  tail_.mutex.wait_for_holder();
  // The two counts must belong to one instant. Failing that, the lock holds one of them still.
  const std::uint64_t taken = head_.count.load();
  const std::uint64_t added = tail_.count.load();
  if (head_.count.load() == taken) return static_cast<int>(added - taken);
  const MutexLock lock(tail_.mutex);
  return static_cast<int>(tail_.count.load(std::memory_order_relaxed) - head_.count.load());
}

int FifoQueue::remaining_capacity() const { return static_cast<int>(capacity_) - size(); }

}  // namespace juc::detail
