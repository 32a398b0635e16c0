// The priority queue: one FIFO lane for each distinct priority. Safe from any thread.
//
// Programs use few priorities, so this beats a heap, and it keeps equal tasks in order. The
// comparator runs only in `offer`, before anything changes, so it may throw.
//
// 1. Each lane has a task at `taken`, and only tasks after it.
// 2. size_ is their total length. It changes under the lock, and is atomic for has_task.
#pragma once

#include <map>
#include <vector>

#include "idle_takers.hpp"
#include "juc/queues.hpp"
#include "queue_base.hpp"

namespace juc::detail {

template <class T>
struct CachedAllocator {
  using value_type = T;

  CachedAllocator() = default;
  template <class U>
  explicit CachedAllocator(const CachedAllocator<U>&) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_block(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) { free_block(block, count * sizeof(T)); }
  friend bool operator==(CachedAllocator, CachedAllocator) = default;
};

class PriorityQueue final : public QueueBase {
 public:
  using Comparator = PriorityBlockingQueue::Comparator;

  explicit PriorityQueue(const Comparator& runs_before) : lanes_(runs_before) {}

  bool offer(Task& task) override;
  bool offer_for(Task& task, Duration) override { return offer(task); }
  Task poll() override;
  Task poll_for(Duration timeout) override;
  std::vector<Task> remove_if(const Predicate& matches, std::size_t limit) override;
  std::vector<TaskInfo> snapshot(std::size_t limit) const override;
  int size() const override;
  int remaining_capacity() const override { return kUnbounded; }

  // For IdleTakers.
  bool has_task() const { return size_.load(std::memory_order_relaxed) != 0; }
  void going_idle() {}

 private:
  // Contiguous, since a taker on another core would pay a cache miss for each node of a list.
  struct Lane {
    std::vector<Task, CachedAllocator<Task>> slots;
    std::size_t taken = 0;

    std::span<Task> tasks() { return std::span(slots).subspan(taken); }
    std::span<const Task> tasks() const { return std::span(slots).subspan(taken); }
    void close_gaps();
  };

  void add_to_size(int change) {
    size_.store(size_.load(std::memory_order_relaxed) + change, std::memory_order_relaxed);
  }

  mutable Mutex mutex_;
  std::map<Label, Lane, Comparator, CachedAllocator<std::pair<const Label, Lane>>> lanes_;
  Atomic<int> size_{0};
  IdleTakers takers_;
};

}  // namespace juc::detail
