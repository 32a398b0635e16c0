// The storage of a FifoQueue: a chain of fixed-size segments, and a stock of used ones.
#pragma once

#include <cstddef>

#include "juc/detail/mutex.hpp"
#include "juc/task.hpp"
#include "platform.hpp"

namespace juc::detail {

// Blocks are unmapped one by one, so the size must be whole pages.
struct Segment {
  static constexpr std::size_t kSlots = kSlotsPerSegment;

  // Raw memory: a slot holds a Task only while that is queued.
  Task* slot(std::size_t index) { return reinterpret_cast<Task*>(storage) + index; }

  Segment* next;
  alignas(kCacheLine) std::byte storage[kSlots * sizeof(Task)];
};

// Safe from any thread. Its lock is the last in any order.
class SegmentStock {
 public:
  SegmentStock() = default;
  SegmentStock(const SegmentStock&) = delete;
  SegmentStock& operator=(const SegmentStock&) = delete;
  ~SegmentStock() { shrink_to(0); }

  // `backlog` is the number of tasks queued: the longer, the more is mapped at once.
  Segment* get(std::size_t backlog);
  void recycle(Segment* segment);
  // Gives what a burst needed back to the OS.
  void trim() { shrink_to(kKeptWhenIdle); }

 private:
  static constexpr std::size_t kKeptWhenIdle = 8;
  static constexpr std::size_t kKeptWhenBusy = 512;

  Segment* pop_if_more_than(std::size_t count);
  void shrink_to(std::size_t count);

  Mutex mutex_;
  Segment* top_ = nullptr;
  std::size_t count_ = 0;
};

}  // namespace juc::detail
