// Java's Executor: something that runs tasks. Take one where you need no futures and no shutdown.
#pragma once

#include "juc/task.hpp"

namespace juc {

class Executor {
 public:
  virtual ~Executor() = default;

  // Has `task` run, now or later, on this thread or another. What the caller did before the call
  // happens before the task starts. An executor that cannot take the task throws
  // RejectedExecutionException, unless it was set up to do something else with it.
  virtual void execute(Task task) = 0;
};

}  // namespace juc
