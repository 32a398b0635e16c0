#include "juc/queues.hpp"

#include <string>

#include "queues/fifo_queue.hpp"
#include "queues/hand_off_queue.hpp"
#include "queues/priority_queue.hpp"

namespace juc {
namespace {

void check_capacity(int capacity) {
  if (capacity < 1) {
    throw IllegalArgumentException("a queue's capacity must be at least 1, not " +
                                   std::to_string(capacity));
  }
}

std::unique_ptr<BlockingQueue> make_fifo(int capacity, bool fair) {
  check_capacity(capacity);
  if (fair) return std::make_unique<detail::HandOffQueue>(capacity, fair);
  return std::make_unique<detail::FifoQueue>(capacity);
}

std::unique_ptr<BlockingQueue> make_prioritised(
    const PriorityBlockingQueue::Comparator& runs_before) {
  detail::require_not_empty(runs_before);
  return std::make_unique<detail::PriorityQueue>(runs_before);
}

}  // namespace

LinkedBlockingQueue::LinkedBlockingQueue(int capacity)
    : ForwardingQueue(make_fifo(capacity, /*fair=*/false)) {}

ArrayBlockingQueue::ArrayBlockingQueue(int capacity, bool fair)
    : ForwardingQueue(make_fifo(capacity, fair)) {}

SynchronousQueue::SynchronousQueue(bool fair)
    : ForwardingQueue(std::make_unique<detail::HandOffQueue>(0, fair)) {}

PriorityBlockingQueue::PriorityBlockingQueue(int initial_capacity)
    : ForwardingQueue(std::make_unique<detail::PriorityQueue>(nullptr)) {
  check_capacity(initial_capacity);
}

PriorityBlockingQueue::PriorityBlockingQueue(const Comparator& runs_before)
    : ForwardingQueue(make_prioritised(runs_before)) {}

}  // namespace juc
