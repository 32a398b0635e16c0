// What a pool does with a task that it cannot take, because it is full or shut down.
//
// As in Java, no policy cancels the future of a task that it drops.
#pragma once

#include <functional>

#include "juc/task.hpp"

namespace juc {

class ThreadPoolExecutor;

// Runs on the submitting thread with no lock held, perhaps on several threads at once. It may use
// the pool, and what it throws reaches the submitter.
using RejectedExecutionHandler = std::function<void(Task, ThreadPoolExecutor&)>;

// Throws RejectedExecutionException.
struct AbortPolicy {
  void operator()(Task task, ThreadPoolExecutor& pool) const;
};

// Runs the task on the submitting thread; after shutdown, drops it.
struct CallerRunsPolicy {
  void operator()(Task task, ThreadPoolExecutor& pool) const;
};

// Drops the task.
struct DiscardPolicy {
  void operator()(Task task, ThreadPoolExecutor& pool) const;
};

// Drops the head of the queue and tries again; after shutdown, drops the new task. With nothing to
// drop and still no room it drops the new task too, where Java overflows the stack.
struct DiscardOldestPolicy {
  void operator()(Task task, ThreadPoolExecutor& pool) const;
};

}  // namespace juc
