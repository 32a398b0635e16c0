// The compile-time half of the seam (see platform.hpp): every atomic that orders threads, and
// the one size that a search of schedules needs to be small.
#pragma once

#include <atomic>
#include <cstddef>

namespace juc::detail {

template <class T>
using Atomic = std::atomic<T>;

// How many tasks one segment of a queue holds: as many as fit in 64 KiB.
constexpr std::size_t kSlotsPerSegment = 1635;

}  // namespace juc::detail
