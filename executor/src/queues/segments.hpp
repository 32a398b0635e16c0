// The storage of a FifoQueue: a chain of segments.
//
// A quiet queue uses small ones from the heap. A busy one uses large ones, which all queues share
// through one stock, and which go back to the OS after a burst. Nothing here orders the library's
// threads, so it stays outside the seam.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "juc/task.hpp"
#include "os/platform.hpp"

namespace juc::detail {

// A header, followed by raw memory: a slot holds a Task only while that is queued.
struct Segment {
  // Both throw std::bad_alloc.
  static Segment* make_small();
  static Segment* make_large();
  static void recycle(Segment* segment) noexcept;
  // Gives what a burst needed back to the OS.
  static void trim_stock() noexcept;

  bool is_large() const { return slots == kSlotsInLargeSegment; }
  Task* begin() { return reinterpret_cast<Task*>(this + 1); }
  Task* end() { return begin() + slots; }

  const std::size_t slots;
  Segment* next = nullptr;
  Segment* previous = nullptr;
};

// A place between two slots of a chain.
struct SlotCursor {
  SlotCursor() = default;
  explicit SlotCursor(Segment* start) : segment(start), slot(start->begin()), end(start->end()) {}

  // These two step over a slot, which must exist, and return it.
  Task& next() {
    if (slot == end) [[unlikely]] {
      *this = SlotCursor(segment->next);
    }
    return *slot++;
  }

  // Steps over as many of the next `most` slots as lie together.
  std::span<Task> next_run(std::size_t most) {
    Task* first = &next();
    slot = first + std::min(most, static_cast<std::size_t>(end - first));
    return {first, slot};
  }

  Task& previous() {
    if (slot == segment->begin()) [[unlikely]] {
      *this = SlotCursor(segment->previous);
      slot = end;
    }
    return *--slot;
  }

  Segment* segment = nullptr;
  Task* slot = nullptr;
  Task* end = nullptr;
};

}  // namespace juc::detail
