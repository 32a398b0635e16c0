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

using bench::graphs;
using bench::Request;

folly::Future<int> chain_from(folly::Future<int> stage, int length) {
  for (int i = 0; i < length; ++i) stage = std::move(stage).thenValue([](int n) { return n + 1; });
  return stage;
}

// Without an executor, each stage runs on the thread that completes its source.
int chain_on_a_promise(int size, folly::Executor* executor) {
  folly::Promise<int> source;
  auto end = chain_from(
      executor != nullptr ? source.getSemiFuture().via(executor) : source.getFuture(), size);
  source.setValue(0);
  return std::move(end).get();
}

int fan_in(int size, folly::Executor& pool) {
  std::vector<folly::Future<int>> stages;
  stages.reserve(size);
  for (int i = 0; i < size; ++i)
    stages.push_back(
        folly::via(&pool, [] { return 0; }).thenValueInline([](int n) { return n + 1; }));
  int sum = 0;
  for (const auto& result : folly::collectAll(std::move(stages)).get()) sum += *result;
  return sum;
}

}  // namespace

int main() {
  bench::Workloads workloads = bench::common_workloads<FollyPool>();
  workloads["stage_pending"] = [](const Request& request) {
    return graphs(request, [](int size) { return chain_on_a_promise(size, nullptr); });
  };
  workloads["stage_finished"] = [](const Request& request) {
    return graphs(request, [](int size) { return chain_from(folly::makeFuture(0), size).get(); });
  };
  workloads["stage_async"] = [](const Request& request) {
    FollyPool workers(request.workers);
    return graphs(request, [&](int size) { return chain_on_a_promise(size, &workers.pool); });
  };
  workloads["stage_fan_in"] = [](const Request& request) {
    FollyPool workers(request.workers);
    return graphs(request, [&](int size) { return fan_in(size, workers.pool); });
  };
  return bench::serve(workloads);
}
