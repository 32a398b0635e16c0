// Java's four work queues. As in Java, you may derive from one and override `offer`.
//
// The constructors throw IllegalArgumentException for a capacity below 1. Memory follows the
// number of tasks queued, never the capacity.
#pragma once

#include <functional>

#include "juc/blocking_queue.hpp"

namespace juc {

// First in, first out. Wakes the taker that has waited longest.
class LinkedBlockingQueue : public ForwardingQueue {
 public:
  explicit LinkedBlockingQueue(int capacity = kUnbounded);
};

// The same, unless `fair`: then no newcomer overtakes a waiting thread, at some cost in speed.
class ArrayBlockingQueue : public ForwardingQueue {
 public:
  explicit ArrayBlockingQueue(int capacity, bool fair = false);
};

// Stores nothing: an offer succeeds only if a taker waits. Serves the thread that came last, or
// if `fair` the one that came first.
class SynchronousQueue : public ForwardingQueue {
 public:
  explicit SynchronousQueue(bool fair = false);
};

// Unbounded, and ordered by the tasks' labels. Unlike Java's it keeps equal tasks in the order
// offered, and works with `submit`.
class PriorityBlockingQueue : public ForwardingQueue {
 public:
  // "Runs before": a strict weak order. What it throws comes out of `offer`.
  using Comparator = std::function<bool(const Label&, const Label&)>;

  // Lowest Label::priority first. As in Java, the capacity is checked and sets no bound.
  explicit PriorityBlockingQueue(int initial_capacity = 1);
  explicit PriorityBlockingQueue(const Comparator& runs_before);
};

}  // namespace juc
