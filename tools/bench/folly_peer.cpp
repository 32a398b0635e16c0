// folly's CPUThreadPoolExecutor, with its own futures, on jemalloc.
#include <folly/executors/CPUThreadPoolExecutor.h>
#include <folly/futures/Future.h>

#include "tools/bench/workloads.hpp"

namespace {

struct FollyPool {
  // Equal bounds start the threads at once, and keep them.
  explicit FollyPool(int workers) : pool(std::pair<std::size_t, std::size_t>(workers, workers)) {}
  ~FollyPool() { pool.join(); }

  template <class F>
  void execute(F function) {
    pool.add(std::move(function));
  }

  template <class F>
  auto submit(F function) {
    return folly::via(&pool, std::move(function));
  }

  folly::CPUThreadPoolExecutor pool;
};

}  // namespace

int main() { return bench::serve(bench::common_workloads<FollyPool>()); }
