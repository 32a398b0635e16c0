#include "juc/rejection_policies.hpp"

#include <string>

#include "pools/rejection.hpp"

namespace juc {

[[gnu::noinline]] RejectedExecutionException detail::rejection_from(
    const ThreadPoolExecutor& pool) noexcept {
  try {
    return RejectedExecutionException(pool.to_string().insert(0, "task rejected from "));
  } catch (const std::exception&) {
    return RejectedExecutionException("");  // which needs no memory
  }
}

void AbortPolicy::operator()(Task /*task*/, ThreadPoolExecutor& pool) const {
  throw detail::rejection_from(pool);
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
