/// @file
/// Java's Executors.
#pragma once

#include <memory>

#include "juc/scheduled_thread_pool_executor.hpp"
#include "juc/thread_pool_executor.hpp"

namespace juc {

/// Java's ready-made executors. None starts a thread before its first task. Each throws
/// IllegalArgumentException for an empty factory.
/// The `decorator` is as PoolOptions::task_decorator.
struct Executors {
  /// Up to `threads` workers on an unbounded queue. Throws IllegalArgumentException below 1.
  static std::unique_ptr<ThreadPoolExecutor> new_fixed_thread_pool(
      int threads, ThreadFactory factory = default_thread_factory(), TaskDecorator decorator = {});

  /// Reuses an idle worker or else adds one; a worker leaves after 60 idle seconds.
  static std::unique_ptr<ThreadPoolExecutor> new_cached_thread_pool(
      ThreadFactory factory = default_thread_factory(), TaskDecorator decorator = {});

  /// A scheduled pool with this core size. Throws IllegalArgumentException for a negative size.
  static std::unique_ptr<ScheduledThreadPoolExecutor> new_scheduled_thread_pool(
      int core_pool_size, ThreadFactory factory = default_thread_factory(),
      TaskDecorator decorator = {});

  /// One task at a time, with no way to resize.
  static std::unique_ptr<ExecutorService> new_single_thread_executor(
      ThreadFactory factory = default_thread_factory(), TaskDecorator decorator = {});
  /// A scheduler that runs one task at a time, with no way to resize.
  static std::unique_ptr<ScheduledExecutorService> new_single_thread_scheduled_executor(
      ThreadFactory factory = default_thread_factory(), TaskDecorator decorator = {});
};

}  // namespace juc
