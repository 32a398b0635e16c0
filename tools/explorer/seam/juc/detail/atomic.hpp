// Stands in for the library's header of this name: every operation lets the scheduler switch
// threads first. Only one thread runs at a time, so all orderings act as sequentially consistent.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <utility>

namespace poolprobe::explorer {

// A hash of the operations that have led to an object's value.
using History = std::uint64_t;

void before_read(const History& object);
void before_write(History& object);

}  // namespace poolprobe::explorer

namespace juc::detail {

// Small, so that a few steps cross from one segment to the next.
constexpr std::size_t kSlotsInSmallSegment = 2;
constexpr std::size_t kSlotsInLargeSegment = 4;

template <class T>
class Atomic {
 public:
  using Order = std::memory_order;

  constexpr Atomic() = default;
  constexpr Atomic(T value) : value_(value) {}
  Atomic(const Atomic&) = delete;
  Atomic& operator=(const Atomic&) = delete;

  T load(Order = {}) const {
    poolprobe::explorer::before_read(history_);
    return value_;
  }

  T exchange(T value, Order = {}) { return std::exchange(write(), value); }
  void store(T value, Order = {}) { write() = value; }

  T fetch_or(T bits, Order = {}) {
    T& value = write();
    return std::exchange(value, value | bits);
  }

  T fetch_and(T bits, Order = {}) {
    T& value = write();
    return std::exchange(value, value & bits);
  }

  T fetch_add(T amount, Order = {}) {
    T& value = write();
    return std::exchange(value, value + amount);
  }

  T fetch_sub(T amount, Order = {}) { return fetch_add(-amount); }

  bool compare_exchange_strong(T& expected, T desired, Order = {}, Order = {}) {
    T& value = write();
    const bool equal = std::memcmp(&value, &expected, sizeof(T)) == 0;
    (equal ? value : expected) = equal ? desired : value;
    return equal;
  }

 private:
  T& write() {
    poolprobe::explorer::before_write(history_);
    return value_;
  }

  T value_{};
  poolprobe::explorer::History history_ = 0;
};

}  // namespace juc::detail
