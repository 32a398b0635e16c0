// The priority queue: one FIFO lane for each distinct priority. Safe from any thread.
//
// Programs use few priorities, so this beats a heap, and it keeps equal tasks in order. The
// comparator runs only in `offer`, before anything changes, so it may throw.
//
// 1. No lane is empty.
// 2. size_ is their total length. It changes under the lock, and is atomic for has_task.
#pragma once

#include <map>

#include "juc/queues.hpp"
#include "os/mutex_lock.hpp"
#include "queues/idle_takers.hpp"
#include "queues/task_ring.hpp"

namespace juc::detail {

class PriorityQueue final : public QueueBase<PriorityQueue> {
 public:
  using Comparator = PriorityBlockingQueue::Comparator;

  explicit PriorityQueue(const Comparator& runs_before) : lanes_(runs_before) {}

  bool offer(Task& task) override;
  bool offer_for(Task& task, Duration) override { return offer(task); }
  Task poll() override;
  Task poll_for(Duration timeout) override;
  void visit(const Visitor& look, std::size_t limit) const override;
  int size() const override;
  int remaining_capacity() const override { return kUnbounded; }

  // For IdleTakers.
  bool has_task() const { return size_.load(std::memory_order_relaxed) != 0; }
  void going_idle() {}

  // For QueueBase.
  template <class Matches, class Out>
  void extract(const Matches& matches, std::size_t limit, Out& out) {
    const MutexLock lock(mutex_);
    out.reserve(std::min(limit, static_cast<std::size_t>(size_.load())));
    std::size_t taken = 0;
    for (auto lane = lanes_.begin(); lane != lanes_.end() && taken < limit;) {
      taken += lane->second.extract(matches, limit - taken, out);
      lane->second.trim();
      lane = lane->second.empty() ? lanes_.erase(lane) : std::next(lane);
    }
    add_to_size(-static_cast<int>(taken));
  }

 private:
  // Contiguous, since a taker on another core would pay a cache miss for each node of a list.
  using Lane = TaskRing;

  void add_to_size(int change) JUC_REQUIRES(mutex_) {
    size_.store(size_.load(std::memory_order_relaxed) + change, std::memory_order_relaxed);
  }

  mutable Mutex mutex_{Mutex::CheapToUnlock()};
  std::map<Label, Lane, Comparator, CachedAllocator<std::pair<const Label, Lane>>> lanes_
      JUC_GUARDED_BY(mutex_);
  Atomic<int> size_{0};
  IdleTakers takers_;
};

}  // namespace juc::detail
