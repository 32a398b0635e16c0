#include "timer_heap.hpp"

#include <algorithm>
#include <utility>

#include "platform.hpp"

namespace juc::detail {

void TimerHeap::push(TimerNode& node, DueTime due) {
  if (vacant_seat_ == TimerNode::kNoSeat) {
    seats_.push_back(TimerNode::kNoSeat);
    vacant_seat_ = static_cast<std::uint32_t>(seats_.size() - 1);
  }
  entries_.emplace_back();  // nothing below can throw
  if (node.sequence == 0) node.sequence = ++latest_sequence_;
  node.seat = std::exchange(vacant_seat_, seats_[vacant_seat_]);
  settle({due, &node, node.seat}, entries_.size() - 1);
}

Task TimerHeap::erase(TimerNode& node) {
  const std::size_t hole = std::exchange(seats_[node.seat], vacant_seat_);
  vacant_seat_ = std::exchange(node.seat, TimerNode::kNoSeat);
  const Entry last = entries_.back();
  entries_.pop_back();
  if (hole < entries_.size()) settle(last, hole);
  // The next to be taken, which another core wrote.
  if (hole == 0 && !empty()) {
    prefetch_for_writing(&front().node->task);
    prefetch_for_writing(front().node + 1);
  }

  constexpr std::size_t kWorthKeeping = 4096;
  if (entries_.empty() && seats_.size() > kWorthKeeping) {
    entries_ = std::vector<Entry>();
    seats_ = std::vector<std::uint32_t>();
    vacant_seat_ = TimerNode::kNoSeat;
  }
  return std::move(node.task);
}

void TimerHeap::place(Entry entry, std::size_t position) {
  entries_[position] = entry;
  seats_[entry.seat] = static_cast<std::uint32_t>(position);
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
