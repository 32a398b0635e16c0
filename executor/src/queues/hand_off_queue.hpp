// A FIFO queue that serves a waiting thread in the same step that makes this possible, so nobody
// can overtake it. With no capacity it is the synchronous queue, otherwise the fair array queue.
// Safe from any thread.
//
// 1. Takers wait only while there is no task, stored or offered.
// 2. Putters wait only while the buffer is full, so letting one in needs no memory.
#pragma once

#include "queues/task_ring.hpp"
#include "threads/waiter.hpp"

namespace juc::detail {

class HandOffQueue final : public QueueBase<HandOffQueue> {
 public:
  // If not `fair`, the thread that came last is served first.
  HandOffQueue(int capacity, bool fair)
      : capacity_(static_cast<std::size_t>(capacity)), fair_(fair) {}

  bool offer(Task& task) override;
  bool offer_for(Task& task, Duration timeout) override;
  Task poll() override;
  Task poll_for(Duration timeout) override;
  std::vector<Task> drain(std::size_t limit) override;
  void visit(const Visitor& look, std::size_t limit) const override;
  int size() const override;
  int remaining_capacity() const override;

  // For QueueBase.
  template <class Matches, class Out>
  void extract(const Matches& matches, std::size_t limit, Out& out) {
    WakingLock lock(mutex_);
    out.reserve(std::min(limit, buffer_.size()));
    buffer_.extract(matches, limit, out);
    admit_putters(lock);
  }

 private:
  bool give(Task& task, WakingLock& lock) JUC_REQUIRES(mutex_);
  bool receive(Task& task, WakingLock& lock) JUC_REQUIRES(mutex_);
  void admit_putters(WakingLock& lock) JUC_REQUIRES(mutex_);
  void assert_invariants() const JUC_REQUIRES(mutex_);
  using Transfer = bool (HandOffQueue::*)(Task&, WakingLock&);
  bool transfer_or_wait(Transfer transfer, Task& task, WaitList* list, Duration timeout)
      JUC_EXCLUDES(mutex_);

  const std::size_t capacity_;
  const bool fair_;

  mutable Mutex mutex_{Mutex::CheapToUnlock()};
  TaskRing buffer_ JUC_GUARDED_BY(mutex_);
  WaitList takers_ JUC_GUARDED_BY(mutex_);
  WaitList putters_ JUC_GUARDED_BY(mutex_);
  std::uint64_t hand_offs_ JUC_GUARDED_BY(mutex_) = 0;
};

}  // namespace juc::detail
