// juc's workloads, by subject. The Java file of the same subject does the same on the JDK.
#pragma once

#include <juc/juc.hpp>

#include "tools/bench/workloads.hpp"

namespace bench {

struct JucPool : juc::ThreadPoolExecutor {
  explicit JucPool(int workers) : ThreadPoolExecutor({.core_pool_size = workers}) {}
};

Workloads operation_workloads();
Workloads stage_workloads();
Workloads latency_workloads();
Workloads untuned_workloads();

}  // namespace bench
