// The compile-time half of the seam (the rest is src/os/platform.hpp): every atomic that orders
// threads, and the sizes that a search of schedules needs to be small.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace juc::detail {

static_assert(sizeof(void*) == 8, "juc needs a 64-bit target");

template <class T>
using Atomic = std::atomic<T>;

// How many tasks a segment of a queue holds: as many as fit in 2 KiB, and in 64 KiB.
constexpr std::size_t kSlotsInSmallSegment = 48;
constexpr std::size_t kSlotsInLargeSegment = 1635;

}  // namespace juc::detail
