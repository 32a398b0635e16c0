// juc, through its public API with default settings.
#include "tools/bench/juc_peer.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

namespace bench {
namespace {

Result invoke_all(const Request& request) {
  JucPool pool(request.workers);
  const auto function = [](std::size_t value) { return [value] { return value; }; };
  return batches(request, [&] {
    std::vector<decltype(function(0))> functions;
    functions.reserve(request.count);
    for (std::size_t i = 0; i < request.count; ++i) functions.push_back(function(i));
    std::size_t sum = 0;
    for (const auto& future : pool.invoke_all(std::move(functions))) sum += future.get();
    return sum;
  });
}

// Also the share of tasks that the caller ran.
Result caller_runs(const Request& request) {
  juc::ThreadPoolExecutor pool({.core_pool_size = request.workers,
                                .queue = std::make_unique<juc::ArrayBlockingQueue>(1024),
                                .handler = juc::CallerRunsPolicy()});
  const double time = tiny_tasks(pool, request)[0];
  const std::size_t posted = request.count + request.count / 10;
  return {time,
          1 - static_cast<double>(pool.get_completed_task_count()) / static_cast<double>(posted)};
}

Result priorities(const Request& request) {
  juc::ThreadPoolExecutor pool(
      {.core_pool_size = request.workers, .queue = std::make_unique<juc::PriorityBlockingQueue>()});
  std::size_t index = 0;
  return throughput(request, [&](Marks::Mark* mark) {
    const juc::Label label{.priority = scrambled_delay(index++, request.parameter).count()};
    pool.execute(juc::labelled(label, [mark] { Marks::add(mark); }));
  });
}

Result with_hooks(const Request& request) {
  static thread_local int depth = 0;
  juc::ThreadPoolExecutor pool(
      {.core_pool_size = request.workers,
       .hooks = {.before_execute = [](auto&) { ++depth; },
                 .after_execute = [](auto&, auto&) { require(--depth == 0, "hooks pair up"); }}});
  return tiny_tasks(pool, request);
}

Result timers_cancelled(const Request& request) {
  juc::ScheduledThreadPoolExecutor pool({.core_pool_size = request.workers});
  pool.set_remove_on_cancel_policy(true);
  std::vector<juc::ScheduledFuture<void>> timers;
  timers.reserve(request.count);
  const double start = nanos();
  for (std::size_t i = 0; i < request.count; ++i) {
    timers.push_back(pool.schedule([] {}, 1h + scrambled_delay(i, request.parameter)));
  }
  for (const auto& timer : timers) require(timer.cancel(false), "the timer was cancelled");
  require(pool.get_queue().is_empty(), "no timer is left");
  timers.clear();
  return {(nanos() - start) / static_cast<double>(request.count)};
}

Result timers_fired(const Request& request) {
  juc::ScheduledThreadPoolExecutor pool({.core_pool_size = request.workers});
  std::size_t index = 0;
  return throughput(request, [&](Marks::Mark* mark) {
    pool.schedule([mark] { Marks::add(mark); }, scrambled_delay(index++, request.parameter));
  });
}

double resident_bytes() {
  double size = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE));
}

// Resident bytes a task while they are queued, and after they have run.
Result memory(const Request& request) {
  juc::CountDownLatch go(1);
  Marks marks(request.count);
  JucPool pool(1);
  pool.execute([&] { go.await(); });
  const double before = resident_bytes();
  for (std::size_t i = 0; i < request.count; ++i) {
    pool.execute([mark = marks.at(i)] { Marks::add(mark); });
  }
  const double queued = resident_bytes();
  go.count_down();
  marks.await_all();
  std::this_thread::sleep_for(100ms);
  const auto count = static_cast<double>(request.count);
  return {(queued - before) / count, (resident_bytes() - before) / count};
}

// The process's CPU for each task at one a millisecond, and the workers' wake-ups while idle.
Result light_load(const Request& request) {
  JucPool pool(request.workers);
  Marks marks(request.count);
  const double before = cpu_nanos();
  for (std::size_t i = 0; i < request.count; ++i) {
    pool.execute([mark = marks.at(i)] { Marks::add(mark); });
    std::this_thread::sleep_for(1ms);
  }
  marks.await_all();
  const double loaded = cpu_nanos() - before;

  const auto by_other_threads = [] {
    rusage all{};
    rusage own{};
    getrusage(RUSAGE_SELF, &all);
    getrusage(RUSAGE_THREAD, &own);
    return all.ru_nvcsw + all.ru_nivcsw - own.ru_nvcsw - own.ru_nivcsw;
  };
  std::this_thread::sleep_for(10ms);
  const long switches = by_other_threads();
  std::this_thread::sleep_for(200ms);
  return {loaded / static_cast<double>(request.count),
          static_cast<double>(by_other_threads() - switches)};
}

// The cores' limit: the same work with no pool, a thread for each worker.
Result burn_without_a_pool(Request request) {
  request.producers = request.workers;
  return throughput(request, [&](Marks::Mark* mark) { burn(request.parameter, mark); });
}

}  // namespace
}  // namespace bench

int main() {
  using namespace bench;
  Workloads workloads = common_workloads<JucPool>();
  workloads["invoke_all"] = invoke_all;
  workloads["caller_runs"] = caller_runs;
  workloads["cached"] = [](const Request& request) {
    return tiny_tasks(*juc::Executors::new_cached_thread_pool(), request);
  };
  workloads["priority"] = priorities;
  workloads["hooks"] = with_hooks;
  workloads["timers_cancelled"] = timers_cancelled;
  workloads["timers_fired"] = timers_fired;
  workloads["memory"] = memory;
  workloads["light_load"] = light_load;
  workloads["bare_burn"] = burn_without_a_pool;
  workloads.merge(operation_workloads());
  workloads.merge(stage_workloads());
  workloads.merge(latency_workloads());
  workloads.merge(untuned_workloads());
  return serve(workloads);
}
