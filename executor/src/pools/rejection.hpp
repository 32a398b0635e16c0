// What AbortPolicy does.
#pragma once

#include "juc/thread_pool_executor.hpp"

namespace juc::detail {

// Not marked [[noreturn]], so that a caller's own frame is gone by the time that it throws.
void throw_rejection_from(const ThreadPoolExecutor& pool);

}  // namespace juc::detail
