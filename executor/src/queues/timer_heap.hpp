// Timers by due time, then by order of submission. Guarded by its owner's lock.
//
// A 4-ary heap whose entries hold their keys. Each queued timer has a handle: an index into a table
// of where the entries are, so any timer leaves in O(log n). The table is compact, where a million
// timers are scattered, so reordering the heap touches little memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "juc/task.hpp"

namespace juc::detail {

// Unsigned, so that the longest delay added to any instant still fits and still sorts last.
using DueTime = std::uint64_t;

// Saturates, and takes a negative delay for none.
inline DueTime later_by(DueTime start, Duration delay) {
  const auto nanos = static_cast<DueTime>(std::max<std::int64_t>(delay.nanos(), 0));
  return start + std::min(nanos, std::numeric_limits<DueTime>::max() - start);
}

// Negative once it is past. Saturates.
inline Duration time_between(DueTime now, DueTime due) {
  const DueTime soonest = std::min(due, later_by(now, Duration::forever()));
  return std::chrono::nanoseconds(static_cast<std::int64_t>(soonest - now));
}

// A timer's part in a heap.
struct TimerNode {
  static constexpr std::uint32_t kNoHandle = std::numeric_limits<std::uint32_t>::max();

  bool is_queued() const { return handle != kNoHandle; }

  Task task;                   // while queued
  std::uint64_t sequence = 0;  // given when it is first queued
  std::uint32_t handle = kNoHandle;
};

class TimerHeap {
 public:
  struct Entry {
    DueTime due;
    TimerNode* node;
    std::uint32_t handle;

    friend bool operator<(const Entry& a, const Entry& b) {
      return a.due != b.due ? a.due < b.due : a.node->sequence < b.node->sequence;
    }
  };

  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }
  const Entry& front() const { return entries_.front(); }
  // In no useful order.
  const std::vector<Entry>& entries() const { return entries_; }

  // Until `visit` returns false. The first k cost O(k log k).
  void visit_in_order(const std::function<bool(const Entry&)>& visit) const;

  void push(TimerNode& node, DueTime due);
  Task erase(TimerNode& node);

 private:
  static constexpr std::size_t kArity = 4;

  void trim() noexcept;
  void place(Entry entry, std::size_t position);
  void settle(Entry entry, std::size_t hole);

  std::vector<Entry> entries_;
  // By handle: its entry's position or, for a free handle, the next free one.
  std::vector<std::uint32_t> positions_;
  std::uint32_t free_handle_ = TimerNode::kNoHandle;
  std::uint64_t latest_sequence_ = 0;
};

}  // namespace juc::detail
