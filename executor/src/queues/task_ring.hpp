// A growable circular buffer of tasks. Guarded by its owner's lock.
#pragma once

#include <bit>
#include <vector>

#include "queues/queue_base.hpp"

namespace juc::detail {

class TaskRing {
 public:
  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  const Task& operator[](std::size_t index) const { return slots_[position_of(index)]; }

  // Needs memory only to hold more tasks than it has since the last trim(). If it throws, `task`
  // stays.
  void push_back(Task& task) {
    if (size_ == slots_.size()) resize(std::max<std::size_t>(2 * size_, 1));
    slots_[position_of(size_++)] = std::move(task);
  }

  Task pop_front() {
    Task task = std::move(slots_[first_]);
    drop_front(1);
    return task;
  }

  // As QueueBase asks, but the caller reserves. Returns how many it took.
  template <class Matches, class Out>
  std::size_t extract(const Matches& matches, std::size_t limit, Out& out) {
    const std::size_t taken = extract_from_slots(Cursor{this}, size_, matches, limit, out);
    drop_front(taken);
    return taken;
  }

  // Gives back what a burst needed.
  void trim() noexcept {
    constexpr std::size_t kAlwaysKept = 64;
    constexpr std::size_t kWasteThatPaysForACopy = 8;
    if (slots_.size() <= kAlwaysKept || size_ * kWasteThatPaysForACopy > slots_.size()) return;
    try {
      resize(std::max(kAlwaysKept, std::bit_ceil(2 * size_)));
    } catch (const std::bad_alloc&) {
      // Ignored: it stays as large as it is.
    }
  }

 private:
  struct Cursor {
    Task& next() { return ring->slots_[ring->position_of(index++)]; }
    Task& previous() { return ring->slots_[ring->position_of(--index)]; }

    TaskRing* ring;
    std::size_t index = 0;
  };

  std::size_t position_of(std::size_t index) const {
    return (first_ + index) & (slots_.size() - 1);
  }

  void drop_front(std::size_t count) {
    first_ = position_of(count);
    size_ -= count;
  }

  void resize(std::size_t capacity) {
    decltype(slots_) slots(capacity);
    for (std::size_t i = 0; i < size_; ++i) slots[i] = std::move(slots_[position_of(i)]);
    slots_.swap(slots);
    first_ = 0;
  }

  std::vector<Task> slots_;  // a power of two of them, or none
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace juc::detail
