// The linked and the array queue: strict FIFO with an exact capacity. Safe from any thread.
//
// Producers share the tail lock and takers the head lock, so the two ends work in parallel. Each
// end counts its tasks, and keeps an old copy of the other's count, so that it reads the other's
// cache line once a batch and not once a task.
//
// 1. The queued tasks are numbers head_.count to tail_.count - 1, in consecutive slots of the chain
//    of segments. No other slot holds a Task.
// 2. An end's count changes only under that end's lock, and only grows. An old copy therefore errs
//    on the safe side, and "full" or "empty" is never reported without a fresh one.
// 3. The tail's count is stored after its slot and segment link are written, so a taker reads no
//    slot early.
// 4. The head leaves a segment only to take a task from the next, so the tail has left it too. With
//    no segment at all, both cursors are null, and the tail hands the head its first in first_.
// 5. Threads that wait for one end to move sleep under that end's lock, where it cannot miss them.
// 6. The head lock is taken before the tail lock.
// 7. At most one woken producer has yet to offer, and it wakes the next if there is room. So
//    blocked producers add their tasks in the order that they came.
// 8. A call that has returned may still have its count in a store buffer, but then its unlock is
//    there too. So whoever reports on the other end's count first waits for that lock's holder,
//    which makes every call sequentially consistent with the caller's own atomics.
#pragma once

#include <cstdint>

#include "queues/idle_takers.hpp"
#include "queues/queue_base.hpp"
#include "queues/segments.hpp"

namespace juc::detail {

class FifoQueue final : public QueueBase<FifoQueue> {
 public:
  explicit FifoQueue(int capacity) : capacity_(static_cast<std::uint64_t>(capacity)) {}
  ~FifoQueue() override;

  bool offer(Task& task) override;
  bool offer_for(Task& task, Duration timeout) override;
  Task poll() override;
  Task poll_for(Duration timeout) override;
  Task remove(Ticket ticket) override;
  std::vector<Task> drain(std::size_t limit) override;
  void visit(const Visitor& look, std::size_t limit) const override;
  int size() const override;
  int remaining_capacity() const override;

  // For IdleTakers.
  bool has_more_than(std::uint32_t tasks) const;
  void going_idle();

  // For QueueBase.
  template <class Matches, class Out>
  void extract(const Matches& matches, std::size_t limit, Out& out) {
    WakingLock lock(head_.mutex);
    const std::size_t queued = exact_tasks();
    if (queued == 0) return;
    out.reserve(std::min(limit, queued));
    drop_empty_slots(extract_from_slots(head_cursor(), queued, matches, limit, out), lock);
  }

 private:
  struct alignas(kCacheLine) End {
    mutable Mutex mutex{Mutex::CheapToUnlock()};
    SlotCursor cursor JUC_GUARDED_BY(mutex);  // just past the last slot used
    Atomic<std::uint64_t> count{0};
    std::atomic<ThreadState**> latest_thread{nullptr};  // a hint, kept at the tail
    std::uint64_t other_count JUC_GUARDED_BY(mutex) = 0;
  };

  // kSeemsFull: a taker held the head lock, so its count may have been out of date (8).
  enum class Offer { kAdded, kFull, kSeemsFull };

  Offer try_add(Task& task) JUC_EXCLUDES(tail_.mutex);
  bool offer_after_waking(Task& task) JUC_EXCLUDES(head_.mutex, tail_.mutex);
  void wake_putter(WakingLock& head_lock) JUC_REQUIRES(head_.mutex);
  void extend_tail() JUC_REQUIRES(tail_.mutex);
  std::uint64_t visible_tasks() const JUC_REQUIRES(head_.mutex);
  std::uint64_t exact_tasks() const JUC_REQUIRES(head_.mutex) JUC_EXCLUDES(tail_.mutex);
  SlotCursor head_cursor() const JUC_REQUIRES(head_.mutex);
  void close_gap(Segment* segment, Task* gap) JUC_REQUIRES(head_.mutex);
  void let_a_batch_build_up() const JUC_REQUIRES(head_.mutex);
  void enter_next_segment() JUC_REQUIRES(head_.mutex);
  void count_taken(std::uint64_t tasks, WakingLock& head_lock) JUC_REQUIRES(head_.mutex);
  void drop_empty_slots(std::size_t slots, WakingLock& head_lock) JUC_REQUIRES(head_.mutex)
      JUC_EXCLUDES(tail_.mutex);
  Task take_if_any(bool will_wait) JUC_EXCLUDES(head_.mutex, tail_.mutex);
  void give_back_large_segment() JUC_REQUIRES(head_.mutex) JUC_EXCLUDES(tail_.mutex);

  const std::uint64_t capacity_;
  Segment* first_ = nullptr;  // a segment link, for a head with no segment

  End tail_;
  alignas(kCacheLine) IdleTakers takers_;
  std::uint64_t added_when_idle_ JUC_GUARDED_BY(tail_.mutex) = 0;

  End head_;
  WaitList putters_ JUC_GUARDED_BY(head_.mutex);
  bool putter_woken_ JUC_GUARDED_BY(head_.mutex) = false;
  std::uint64_t latest_batch_ JUC_GUARDED_BY(head_.mutex) = 0;
  bool was_batch_own_ JUC_GUARDED_BY(head_.mutex) = false;  // its taker had added it
  // By the latest poll that would not wait.
  bool was_found_empty_ JUC_GUARDED_BY(head_.mutex) = false;
};

}  // namespace juc::detail
