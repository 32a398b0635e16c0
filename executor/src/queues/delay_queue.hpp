// A scheduled pool's queue: a task can be taken only once it is due. Safe from any thread.
//
// Of the waiting takers only one, the timed waiter, sleeps until the first timer is due. The others
// sleep until they are woken or their own timeout ends.
//
// 1. If a timer is queued and a taker waits, then there is a timed waiter that wakes no later
//    than that timer, or a taker that will look again before then.
// 2. So a new first timer wakes a taker, unless the only one will wake in time, and so does a taker
// that leaves with no timed waiter.
#pragma once

#include "os/mutex_lock.hpp"
#include "queues/queue_base.hpp"
#include "queues/timer_heap.hpp"
#include "threads/waiter.hpp"

namespace juc::detail {

inline DueTime due_now() { return static_cast<DueTime>(platform::now()); }

class DelayQueue final : public QueueBase<DelayQueue> {
 public:
  // `task` must keep `node` alive. A node that is queued already is moved.
  void add(TimerNode& node, DueTime due, Task& task, bool has_one_taker);
  // Empty if the node was not queued.
  Task withdraw(TimerNode& node);
  // These two need no memory. The first takes a timer whether or not it is due.
  Task take_first();
  // The future of the next timer that matches, looking down from the heap's index `place`, which
  // starts at kAll. The heap may change between calls, so one pass can miss a timer.
  std::optional<AnyFuture> find_next(const Predicate& matches, std::size_t& place) const;

  // Both throw IllegalArgumentException: only the pool can give a task a due time.
  bool offer(Task& task) override;
  bool offer_for(Task& task, Duration) override { return offer(task); }

  Task poll() override;
  Task poll_for(Duration timeout) override;
  std::vector<Task> drain(std::size_t limit) override;
  void visit(const Visitor& look, std::size_t limit) const override;
  int size() const override;
  int remaining_capacity() const override { return kUnbounded; }

  // For QueueBase.
  template <class Matches, class Out>
  void extract(const Matches& matches, std::size_t limit, Out& out) {
    const MutexLock lock(mutex_);
    if (limit == 1) {
      TimerNode* first = first_match(std::cref(matches));
      out.reserve(first != nullptr ? 1 : 0);
      if (first != nullptr) out.push_back(heap_.erase(*first));
      return;
    }
    const std::vector<TimerHeap::Entry> found = first_matches(std::cref(matches), limit);
    out.reserve(found.size());
    for (const TimerHeap::Entry& entry : found) out.push_back(heap_.erase(*entry.node));
  }

 private:
  TimerNode* first_match(const Predicate& matches) const JUC_REQUIRES(mutex_);
  Task take_due() JUC_REQUIRES(mutex_);
  void wake_next_timed_waiter(WakingLock& lock) JUC_REQUIRES(mutex_);
  std::vector<TimerHeap::Entry> first_matches(const Predicate& matches, std::size_t limit) const
      JUC_REQUIRES(mutex_);

  mutable Mutex mutex_{Mutex::CheapToUnlock()};
  TimerHeap heap_ JUC_GUARDED_BY(mutex_);
  DueTime latest_clock_reading_ JUC_GUARDED_BY(mutex_) = 0;
  WaitList takers_ JUC_GUARDED_BY(mutex_);
  const ThreadState* timed_waiter_ JUC_GUARDED_BY(mutex_) = nullptr;
  DueTime timed_waiter_due_ JUC_GUARDED_BY(mutex_) = 0;
};

}  // namespace juc::detail
