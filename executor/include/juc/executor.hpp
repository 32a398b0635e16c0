/// @file
/// Java's Executor.
#pragma once

#include <atomic>

#include "juc/detail/anchor.hpp"
#include "juc/task.hpp"

namespace juc {

/// Something that runs tasks. Every pool is one, and you may write your own. Take one where you
/// need no futures and no shutdown.
///
/// A stage that is to run on an executor does not keep it alive: once the executor is destroyed,
/// the stage fails with RejectedExecutionException.
class Executor {
 public:
  /// An executor that no stage refers to.
  Executor() = default;
  /// Stages stay with the original.
  Executor(const Executor& /*other*/) noexcept {}
  /// Each keeps its own stages.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies nothing.
  Executor& operator=(const Executor& /*other*/) noexcept { return *this; }
  /// Calls refuse_stages().
  virtual ~Executor();

  /// Has `task` run, now or later, on this thread or another. What the caller did before the call
  /// happens before the task starts. An executor that cannot take the task throws
  /// RejectedExecutionException, unless it was set up to do something else with it.
  virtual void execute(Task task) = 0;

  // What a stage keeps, to reach this executor later.
  virtual detail::Ref<detail::Anchor> juc_anchor();

 protected:
  /// From now on stages are rejected without a call of `execute`; it waits for such calls that are
  /// under way on other threads. If another thread may complete a stage's source while your
  /// executor is being destroyed, call this first in your destructor.
  void refuse_stages() noexcept;

 private:
  std::atomic<detail::Anchor*> anchor_{nullptr};
  std::atomic<bool> refuses_stages_{false};
};

}  // namespace juc
