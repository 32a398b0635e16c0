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
// 3. The tail's count is stored after its slot and segment link are written (release, with the
//    acquire in fresh_tasks), so a taker reads no slot early.
// 4. The head leaves a segment only to take a task from the next, so the tail has left it too.
// 5. Threads that wait for one end to move sleep under that end's lock, where it cannot miss them.
// 6. The head lock is taken before the tail lock.
// 7. At most one woken producer has yet to offer, and it wakes the next if there is room. So
//    blocked producers add their tasks in the order that they came.
#pragma once

#include <cstdint>

#include "idle_takers.hpp"
#include "queue_base.hpp"
#include "segments.hpp"

namespace juc::detail {

class FifoQueue final : public QueueBase {
 public:
  explicit FifoQueue(int capacity) : capacity_(static_cast<std::uint64_t>(capacity)) {}
  ~FifoQueue() override;

  bool offer(Task& task) override;
  bool offer_for(Task& task, Duration timeout) override;
  Task poll() override;
  Task poll_for(Duration timeout) override;
  std::vector<Task> remove_if(const Predicate& matches, std::size_t limit) override;
  std::vector<TaskInfo> snapshot(std::size_t limit) const override;
  int size() const override;
  int remaining_capacity() const override;

  // For IdleTakers.
  bool has_task() const;
  void going_idle() { stock_.trim(); }

 private:
  // Just past the last slot used. It starts at the end of no segment.
  struct Cursor {
    Segment* segment = nullptr;
    std::size_t index = Segment::kSlots;
  };

  struct alignas(kCacheLine) End {
    mutable Mutex mutex;
    Cursor cursor;
    Atomic<std::uint64_t> count{0};
    std::uint64_t other_count = 0;
  };

  bool offer_in_turn(Task& task);
  void wake_putter(WakingLock& head_lock);
  void extend_tail();
  std::uint64_t fresh_tasks() const;
  Task* next_slot(Cursor& cursor) const;
  Task pop(WakingLock& head_lock);

  const std::uint64_t capacity_;
  Segment* first_segment_ = nullptr;  // written once, as a segment link

  End tail_;
  alignas(kCacheLine) IdleTakers takers_;

  End head_;
  WaitList putters_;
  bool putter_woken_ = false;
  std::uint64_t latest_batch_ = 0;

  alignas(kCacheLine) SegmentStock stock_;
};

}  // namespace juc::detail
