#include "segments.hpp"

#include <mutex>
#include <utility>

namespace juc::detail {

static_assert(sizeof(Segment) <= std::size_t{64} << 10);

Segment* SegmentStock::get(bool in_a_burst) {
  Segment* segment = pop_if_more_than(0);
  if (segment == nullptr) {
    segment = ::new (platform::map_pages(sizeof(Segment), in_a_burst)) Segment;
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
  platform::unmap_pages(segment, sizeof(Segment));
}

Segment* SegmentStock::pop_if_more_than(std::size_t count) {
  const std::lock_guard lock(mutex_);
  if (count_ <= count) return nullptr;
  --count_;
  return std::exchange(top_, top_->next);
}

void SegmentStock::shrink_to(std::size_t count) {
  while (Segment* segment = pop_if_more_than(count)) {
    platform::unmap_pages(segment, sizeof(Segment));
  }
}

}  // namespace juc::detail
