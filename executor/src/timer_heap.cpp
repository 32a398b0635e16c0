#include "timer_heap.hpp"

#include <algorithm>
#include <utility>

namespace juc::detail {

void TimerHeap::push(TimerNode& node, DueTime due) {
  if (node.sequence == 0) node.sequence = ++latest_sequence_;
  entries_.emplace_back();
  settle({due, &node}, entries_.size() - 1);
}

Task TimerHeap::erase(TimerNode& node) {
  const std::size_t hole = std::exchange(node.position, TimerNode::kNotQueued);
  const Entry last = entries_.back();
  entries_.pop_back();
  if (hole < entries_.size()) settle(last, hole);
  constexpr std::size_t kWorthKeeping = 4096;
  if (entries_.empty() && entries_.capacity() > kWorthKeeping) entries_ = std::vector<Entry>();
  return std::move(node.task);
}

void TimerHeap::place(Entry entry, std::size_t position) {
  entries_[position] = entry;
  entry.node->position = position;
}

// Moves the hole up or down to where `entry` belongs.
void TimerHeap::settle(Entry entry, std::size_t hole) {
  while (hole > 0 && entry < entries_[(hole - 1) / kArity]) {
    const std::size_t parent = (hole - 1) / kArity;
    place(entries_[parent], std::exchange(hole, parent));
  }
  for (std::size_t first = hole * kArity + 1; first < size(); first = hole * kArity + 1) {
    const Entry* children = entries_.data() + first;
    const Entry* least = std::min_element(children, children + std::min(kArity, size() - first));
    if (!(*least < entry)) break;
    place(*least, std::exchange(hole, first + static_cast<std::size_t>(least - children)));
  }
  place(entry, hole);
}

}  // namespace juc::detail
