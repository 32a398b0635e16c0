// The compile-time half of the seam (see platform.hpp): every atomic that orders threads.
#pragma once

#include <atomic>

namespace juc::detail {

template <class T>
using Atomic = std::atomic<T>;

}  // namespace juc::detail
