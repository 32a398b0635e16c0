#include "juc/rejection_policies.hpp"

#include <string>

#include "juc/thread_pool_executor.hpp"

namespace juc {

void AbortPolicy::operator()(Task /*task*/, ThreadPoolExecutor& pool) const {
  throw RejectedExecutionException("task rejected from " + pool.to_string());
}

void CallerRunsPolicy::operator()(Task task, ThreadPoolExecutor& pool) const {
  if (!pool.is_shutdown()) task();
}

void DiscardPolicy::operator()(Task /*task*/, ThreadPoolExecutor& /*pool*/) const {}

void DiscardOldestPolicy::operator()(Task task, ThreadPoolExecutor& pool) const {
  // Finding nothing to drop can be bad luck, if other submitters refill the queue just then. So it
  // takes several such rounds in a row to show that there is no room to be made.
  constexpr int kMostFruitlessRounds = 16;
  for (int fruitless = 0; fruitless < kMostFruitlessRounds && !pool.is_shutdown();) {
    fruitless = pool.get_queue().poll() ? 0 : fruitless + 1;
    if (pool.try_execute(task)) return;
  }
}

}  // namespace juc
