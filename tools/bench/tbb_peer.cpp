// oneTBB: an arena of its own, fed with enqueue.
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <future>

#include "tools/bench/workloads.hpp"

namespace {

struct TbbPool {
  // Without the control, TBB keeps one core for the submitting thread.
  explicit TbbPool(int workers)
      : control(tbb::global_control::max_allowed_parallelism, workers + 1), arena(workers, 0) {}

  template <class F>
  void execute(F function) {
    arena.enqueue(std::move(function));
  }

  template <class F>
  auto submit(F function) {
    struct Job {
      mutable std::packaged_task<std::size_t()> task;
      void operator()() const { task(); }
    } job{std::packaged_task<std::size_t()>(std::move(function))};
    auto future = job.task.get_future();
    execute(std::move(job));
    return future;
  }

  tbb::global_control control;
  tbb::task_arena arena;
};

}  // namespace

int main() { return bench::serve(bench::common_workloads<TbbPool>()); }
