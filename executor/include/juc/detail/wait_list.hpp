// The threads that wait for one thing, in order. Guarded by its owner's Mutex.
#pragma once

#include <cstddef>

namespace juc::detail {

struct Waiter;
class WakingLock;

class WaitList {
 public:
  bool empty() const { return first_ == nullptr; }
  std::size_t count_up_to(std::size_t limit) const;
  Waiter& front() const { return *first_; }

  void push_back(Waiter& waiter);
  void push_front(Waiter& waiter);
  void erase(Waiter& waiter);

 private:
  Waiter* first_ = nullptr;  // of a circular, doubly linked list
};

}  // namespace juc::detail
