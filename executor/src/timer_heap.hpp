// Timers by due time, then by order of submission. Guarded by its owner's lock.
//
// A 4-ary heap whose entries hold their keys, so that ordering them reads no timer. Each timer
// knows its position, so any of them leaves in O(log n).
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <tuple>
#include <vector>

#include "juc/task.hpp"

namespace juc::detail {

// Unsigned, so that the longest delay added to any instant still fits and still sorts last.
using DueTime = std::uint64_t;

// A timer's place in a heap.
struct TimerNode {
  static constexpr std::size_t kNotQueued = std::numeric_limits<std::size_t>::max();

  Task task;  // while queued
  std::size_t position = kNotQueued;
  std::uint64_t sequence = 0;  // given when it is first queued
};

class TimerHeap {
 public:
  struct Entry {
    DueTime due;
    TimerNode* node;

    friend bool operator<(const Entry& a, const Entry& b) {
      return a.due != b.due ? a.due < b.due : a.node->sequence < b.node->sequence;
    }
  };

  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }
  const Entry& front() const { return entries_.front(); }
  // In no useful order.
  const std::vector<Entry>& entries() const { return entries_; }

  void push(TimerNode& node, DueTime due);
  Task erase(TimerNode& node);

 private:
  static constexpr std::size_t kArity = 4;

  void place(Entry entry, std::size_t position);
  void settle(Entry entry, std::size_t hole);

  std::vector<Entry> entries_;
  std::uint64_t latest_sequence_ = 0;
};

}  // namespace juc::detail
