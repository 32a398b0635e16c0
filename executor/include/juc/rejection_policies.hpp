/// @file
/// What a pool does with a task that it cannot take, because it is full or shut down.
///
/// As in Java, no policy cancels the future of a task that it drops.
#pragma once

#include <functional>

#include "juc/task.hpp"

namespace juc {

class ThreadPoolExecutor;

/// Gets each task that a pool cannot take, because it is full or shut down.
/// Runs on the submitting thread with no lock held, perhaps on several threads at once. It may use
/// the pool, and what it throws reaches the submitter.
using RejectedExecutionHandler = std::function<void(Task, ThreadPoolExecutor&)>;

/// The default RejectedExecutionHandler: the submitter gets an exception.
struct AbortPolicy {
  /// Throws RejectedExecutionException, with the pool's `to_string()` in its message.
  void operator()(Task task, ThreadPoolExecutor& pool) const;
};

/// A RejectedExecutionHandler that makes the submitter do the work.
struct CallerRunsPolicy {
  /// Runs the task on the submitting thread, and throws what it throws. After shutdown, drops it
  /// without cancelling its future.
  void operator()(Task task, ThreadPoolExecutor& pool) const;
};

/// A RejectedExecutionHandler that drops the new task.
struct DiscardPolicy {
  /// Drops the task, without cancelling its future.
  void operator()(Task task, ThreadPoolExecutor& pool) const;
};

/// A RejectedExecutionHandler that drops a queued task to make room.
struct DiscardOldestPolicy {
  /// Drops the head of the queue and tries again; after shutdown, drops the new task. With nothing
  /// to drop and still no room it drops the new task too, where Java overflows the stack. It
  /// cancels no future.
  void operator()(Task task, ThreadPoolExecutor& pool) const;
};

}  // namespace juc
