// The compile-time half of the seam (the rest is src/platform.hpp): every atomic that orders
// threads, and the one size that a search of schedules needs to be small.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace juc::detail {

template <class T>
using Atomic = std::atomic<T>;

// How many tasks one segment of a queue holds: as many as fit in 64 KiB.
constexpr std::size_t kSlotsPerSegment = 1635;

// Threads that wait for a lock sleep on one of these words, which is 1 while any of them does. See
// platform::wait_for_lock.
extern std::array<std::atomic<std::uint32_t>, 256> lock_sleepers;

inline std::atomic<std::uint32_t>& sleepers_of(const void* lock) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;  // spreads aligned addresses
  return lock_sleepers[reinterpret_cast<std::uintptr_t>(lock) * kGoldenRatio >> 56];
}

void wake_sleepers(std::atomic<std::uint32_t>& sleepers);

[[gnu::always_inline]] inline void lock_released(const void* lock) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  if (sleepers_of(lock).load(std::memory_order_relaxed) != 0) [[unlikely]] {
    wake_sleepers(sleepers_of(lock));
  }
}

}  // namespace juc::detail
