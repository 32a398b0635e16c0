// What AbortPolicy throws.
#pragma once

#include "juc/thread_pool_executor.hpp"

namespace juc::detail {

// It throws nothing itself, so that its caller can throw the result with no clean-up to run.
RejectedExecutionException rejection_from(const ThreadPoolExecutor& pool) noexcept;

}  // namespace juc::detail
