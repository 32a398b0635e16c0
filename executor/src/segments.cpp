#include "segments.hpp"

#include <mutex>
#include <utility>

namespace juc::detail {

Segment* SegmentStock::get(std::size_t backlog) {
  Segment* segment = pop_if_more_than(0);
  if (segment == nullptr) {
    const bool is_a_burst = backlog >= kKeptWhenIdle * Segment::kSlots;
    const std::span<std::byte> blocks = platform::map_blocks(sizeof(Segment), is_a_burst);
    for (std::size_t end = blocks.size(); end > sizeof(Segment); end -= sizeof(Segment)) {
      recycle(::new (&blocks[end - sizeof(Segment)]) Segment);
    }
    segment = ::new (blocks.data()) Segment;
  }
  segment->next = nullptr;
  return segment;
}

void SegmentStock::recycle(Segment* segment) {
  {
    const std::lock_guard lock(mutex_);
    if (count_ < kKeptWhenBusy) {
      segment->next = std::exchange(top_, segment);
      ++count_;
      return;
    }
  }
  platform::unmap_block(segment, sizeof(Segment));
}

Segment* SegmentStock::pop_if_more_than(std::size_t count) {
  const std::lock_guard lock(mutex_);
  if (count_ <= count) return nullptr;
  --count_;
  return std::exchange(top_, top_->next);
}

void SegmentStock::shrink_to(std::size_t count) {
  while (Segment* segment = pop_if_more_than(count)) {
    platform::unmap_block(segment, sizeof(Segment));
  }
}

}  // namespace juc::detail
