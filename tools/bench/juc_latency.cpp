// How long tasks and timers wait: the median and the 99th percentile.
#include "tools/bench/juc_peer.hpp"

namespace bench {
namespace {

// Each producer computes for `parameter` microseconds between two tasks.
Result queue_wait(const Request& request) {
  std::vector<double> waits(request.count);
  {
    JucPool pool(request.workers);
    pool.prestart_all_core_threads();
    std::vector<std::jthread> producers;
    producers.reserve(request.producers);
    for (int first = 0; first < request.producers; ++first) {
      producers.emplace_back([&, first] {
        for (std::size_t i = first; i < request.count; i += request.producers) {
          for (const double until = nanos() + 1e3 * request.parameter; nanos() < until;) {
          }
          pool.execute([wait = &waits[i], start = nanos()] { *wait = nanos() - start; });
        }
      });
    }
  }
  return median_and_99th(std::move(waits));
}

// The timers are due `parameter` microseconds apart.
Result timer_lateness(const Request& request) {
  std::vector<double> lateness(request.count);
  juc::ScheduledThreadPoolExecutor pool({.core_pool_size = request.workers});
  for (std::size_t i = 0; i < request.count; ++i) {
    const auto delay = 20ms + std::chrono::microseconds(i * request.parameter);
    const double due = nanos() + std::chrono::duration<double, std::nano>(delay).count();
    pool.schedule([late = &lateness[i], due] { *late = nanos() - due; }, delay);
  }
  require(pool.stop_gracefully(1min).terminated, "every timer fired");
  return median_and_99th(std::move(lateness));
}

}  // namespace

Workloads latency_workloads() {
  return {{"latency_queue", queue_wait}, {"latency_timer", timer_lateness}};
}

}  // namespace bench
