#include "queues/timer_heap.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "os/assert.hpp"
#include "os/platform.hpp"

namespace juc::detail {

void TimerHeap::push(TimerNode& node, DueTime due) {
  JUC_ASSERT(!node.is_queued());
  if (free_handle_ == TimerNode::kNoHandle) {
    positions_.push_back(TimerNode::kNoHandle);
    free_handle_ = static_cast<std::uint32_t>(positions_.size() - 1);
  }
  entries_.emplace_back();  // nothing below can throw
  if (node.sequence == 0) node.sequence = ++latest_sequence_;
  node.handle = std::exchange(free_handle_, positions_[free_handle_]);
  settle({due, &node, node.handle}, entries_.size() - 1);
}

Task TimerHeap::erase(TimerNode& node) {
  JUC_ASSERT(node.is_queued() && entries_[positions_[node.handle]].node == &node);
  const std::size_t hole = std::exchange(positions_[node.handle], free_handle_);
  free_handle_ = std::exchange(node.handle, TimerNode::kNoHandle);
  const Entry last = entries_.back();
  entries_.pop_back();
  if (hole < entries_.size()) settle(last, hole);
  // The next to be taken, which another core wrote.
  if (hole == 0 && !empty()) {
    prefetch_for_writing(&front().node->task);
    prefetch_for_writing(front().node + 1);
  }
  constexpr std::size_t kAlwaysKept = 256;
  constexpr std::size_t kWasteThatPaysForACopy = 16;
  if (positions_.size() > kAlwaysKept && size() * kWasteThatPaysForACopy < positions_.size())
    trim();
  return std::move(node.task);
}

// Gives back what a burst needed. Each timer's new handle is its position.
void TimerHeap::trim() noexcept {
  try {
    std::vector<std::uint32_t> positions(size());
    std::vector<Entry>(entries_).swap(entries_);
    positions_.swap(positions);
  } catch (const std::bad_alloc&) {
    return;  // it stays as large as it is
  }
  free_handle_ = TimerNode::kNoHandle;
  for (std::uint32_t position = 0; position < size(); ++position) {
    positions_[position] = entries_[position].handle = entries_[position].node->handle = position;
  }
}

void TimerHeap::visit_in_order(const std::function<bool(const Entry&)>& visit) const {
  const auto is_later = [this](std::size_t a, std::size_t b) { return entries_[b] < entries_[a]; };
  std::priority_queue<std::size_t, std::vector<std::size_t>, decltype(is_later)> candidates(
      is_later);
  if (!empty()) candidates.push(0);
  while (!candidates.empty() && visit(entries_[candidates.top()])) {
    const std::size_t first_child = candidates.top() * kArity + 1;
    candidates.pop();
    for (std::size_t child = first_child; child < std::min(first_child + kArity, size()); ++child)
      candidates.push(child);
  }
}

void TimerHeap::place(Entry entry, std::size_t position) {
  entries_[position] = entry;
  positions_[entry.handle] = static_cast<std::uint32_t>(position);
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
