// Timers by due time, then by order of submission. Guarded by its owner's lock.
//
// A 4-ary heap whose entries hold their keys. Each queued timer has a seat, which records where its
// entry is, so any of them leaves in O(log n). Seats lie close together, where a million timers do
// not, so reordering the heap touches little memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "juc/task.hpp"

namespace juc::detail {

// Unsigned, so that the longest delay added to any instant still fits and still sorts last.
using DueTime = std::uint64_t;

// A timer's part in a heap.
struct TimerNode {
  static constexpr std::uint32_t kNoSeat = std::numeric_limits<std::uint32_t>::max();

  bool is_queued() const { return seat != kNoSeat; }

  Task task;                   // while queued
  std::uint64_t sequence = 0;  // given when it is first queued
  std::uint32_t seat = kNoSeat;
};

class TimerHeap {
 public:
  struct Entry {
    DueTime due;
    TimerNode* node;
    std::uint32_t seat;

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
  std::vector<std::uint32_t> seats_;  // the entry's position or, if vacant, the next vacant seat
  std::uint32_t vacant_seat_ = TimerNode::kNoSeat;
  std::uint64_t latest_sequence_ = 0;
};

}  // namespace juc::detail
