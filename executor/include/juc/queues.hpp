/// @file
/// Java's four work queues. As in Java, you may derive from one and override `offer`.
///
/// Memory follows the number of tasks queued, never the capacity.
#pragma once

#include <functional>

#include "juc/blocking_queue.hpp"

namespace juc {

/// First in, first out. Wakes the taker that has waited longest.
class LinkedBlockingQueue : public ForwardingQueue {
 public:
  /// Holds up to `capacity` tasks. Throws IllegalArgumentException for a capacity below 1.
  explicit LinkedBlockingQueue(int capacity = kUnbounded);
};

/// First in, first out, and bounded. Unless it is fair, it is the same as a LinkedBlockingQueue.
class ArrayBlockingQueue : public ForwardingQueue {
 public:
  /// Holds up to `capacity` tasks. If `fair`, no newcomer overtakes a waiting thread, at some cost
  /// in speed. Throws IllegalArgumentException for a capacity below 1.
  explicit ArrayBlockingQueue(int capacity, bool fair = false);
};

/// Stores nothing: an offer succeeds only if a taker waits.
class SynchronousQueue : public ForwardingQueue {
 public:
  /// Serves the thread that came last, or if `fair` the one that came first.
  explicit SynchronousQueue(bool fair = false);
};

/// Unbounded, and ordered by the tasks' labels. Unlike Java's it keeps equal tasks in the order
/// offered, and works with `submit`.
class PriorityBlockingQueue : public ForwardingQueue {
 public:
  /// "Runs before": a strict weak order. What it throws comes out of `offer`.
  using Comparator = std::function<bool(const Label&, const Label&)>;

  /// Lowest Label::priority first. As in Java, the capacity sets no bound, but one below 1 is an
  /// IllegalArgumentException.
  explicit PriorityBlockingQueue(int initial_capacity = 1);
  /// In the order of `runs_before`. Throws IllegalArgumentException if that is empty.
  explicit PriorityBlockingQueue(const Comparator& runs_before);
};

}  // namespace juc
