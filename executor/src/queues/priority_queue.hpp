// The priority queue. Safe from any thread.
//
// 1. size_ is the number of tasks. It changes under the lock, and is atomic for has_more_than.
#pragma once

#include <cstdint>
#include <utility>

#include "juc/queues.hpp"
#include "os/mutex_lock.hpp"
#include "queues/idle_takers.hpp"
#include "queues/queue_base.hpp"
#include "queues/sorted_tasks.hpp"

namespace juc::detail {

class PriorityQueue final : public QueueBase<PriorityQueue> {
 public:
  explicit PriorityQueue(const SortedTasks::Comparator& runs_before) : tasks_(runs_before) {}

  bool offer(Task& task) override;
  bool offer_for(Task& task, Duration) override { return offer(task); }
  Task poll() override;
  Task poll_for(Duration timeout) override;
  void visit(const Visitor& look, std::size_t limit) const override;
  int size() const override;
  int remaining_capacity() const override { return kUnbounded; }

  // For IdleTakers.
  bool has_more_than(std::uint32_t tasks) const {
    return std::cmp_greater(size_.load(std::memory_order_relaxed), tasks);
  }
  void going_idle() {}

  // For QueueBase.
  template <class Matches, class Out>
  void extract(const Matches& matches, std::size_t limit, Out& out) {
    const MutexLock lock(mutex_);
    out.reserve(std::min(limit, static_cast<std::size_t>(size_.load())));
    add_to_size(-static_cast<int>(tasks_.extract(matches, limit, out)));
  }

 private:
  void add_to_size(int change) JUC_REQUIRES(mutex_) {
    size_.store(size_.load(std::memory_order_relaxed) + change, std::memory_order_relaxed);
  }

  mutable Mutex mutex_{Mutex::CheapToUnlock()};
  SortedTasks tasks_ JUC_GUARDED_BY(mutex_);
  Atomic<int> size_{0};
  IdleTakers takers_;
};

}  // namespace juc::detail
