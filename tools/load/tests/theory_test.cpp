// Seeded runs against the exact results of queueing theory.
#include <fmt/format.h>

#include <numeric>

#include "tools/load/tests/support.hpp"

namespace poolprobe::load {
namespace {

// The chance of each number of tasks in an M/M/c/K system, from 0 to K. `offered` is in erlangs.
std::vector<double> occupancy(double offered, int servers, int places) {
  std::vector<double> chances{1};
  for (int n = 1; n <= places; ++n)
    chances.push_back(chances.back() * offered / std::min(n, servers));
  const double sum = std::accumulate(chances.begin(), chances.end(), 0.0);
  for (double& chance : chances) chance /= sum;
  return chances;
}

// Prints both, so that a run of the tests gives the figures of docs/load.md.
void expect_near(const char* what, double seen, double exact, double percent) {
  fmt::print("{}: {:.4g}, exactly {:.4g}\n", what, seen, exact);
  EXPECT_THAT(seen, Within(percent, exact)) << what;
}

TEST(Theory, MMc) {
  const Period all =
      played(R"("pool": {"core": 4}, "traffic": [{"seconds": 20000, "per_second": 60}],
      "task": [{"ms": 50, "spread": "exponential"}], "queue_budget_ms": 100)")
          .result.all;
  const std::vector<double> chances = occupancy(3, 4, 400);
  const double waits = std::accumulate(chances.begin() + 4, chances.end(), 0.0);  // Erlang's C
  const double ms_if_it_waits = 1000.0 / (80 - 60);                               // exponential
  expect_near("M/M/4 mean wait", all.queue_wait.mean, waits * ms_if_it_waits, 3);
  expect_near("M/M/4 p99 wait", all.queue_wait.p99, std::log(100 * waits) * ms_if_it_waits, 4);
  expect_near("M/M/4 % over 100 ms", all.counts.percent(all.counts.over_budget),
              100 * waits * std::exp(-100 / ms_if_it_waits), 5);
  EXPECT_THAT(all.gauges.mean(all.gauges.busy), Within(1, 3));
}

TEST(Theory, MMcK) {
  const Period all = played(R"("pool": {"core": 4, "queue": "array", "capacity": 6},
      "traffic": [{"seconds": 10000, "per_second": 80}], "task": [{"ms": 50, "spread": "exponential"}])")
                         .result.all;
  const std::vector<double> chances = occupancy(4, 4, 10);
  double queued = 0;
  for (int n = 5; n <= 10; ++n) queued += (n - 4) * chances[n];
  expect_near("M/M/4/10 % rejected", all.counts.percent(all.counts.rejected), 100 * chances.back(),
              2);
  expect_near("M/M/4/10 mean wait", all.queue_wait.mean,
              1000 * queued / (80 * (1 - chances.back())), 2);
  EXPECT_THAT(all.gauges.mean(all.gauges.queue), Within(2, queued));
}

TEST(Theory, MD1) {
  const Period all =
      played(R"("pool": {"kind": "single"}, "traffic": [{"seconds": 12500, "per_second": 80}],
      "task": [{"ms": 10}])")
          .result.all;
  expect_near("M/D/1 mean wait", all.queue_wait.mean, 10 * 0.8 / (2 * (1 - 0.8)), 3);
  EXPECT_NEAR(all.total_time.mean - all.queue_wait.mean, 10, 1e-6);
}

// Erlang's B holds whatever the spread, and however threads come and go.
TEST(Theory, AHandOffLosesWhatErlangSays) {
  const Counts counts =
      played(
          R"("pool": {"core": 0, "max": 5, "keep_alive_ms": 20, "queue": "synchronous", "policy": "discard"},
      "traffic": [{"seconds": 3000, "per_second": 100}], "task": [{"ms": 40, "spread": "lognormal", "p99_ms": 200}])")
          .result.all.counts;
  expect_near("M/G/5/5 % dropped", counts.percent(counts.dropped), 100 * occupancy(4, 5, 5).back(),
              2);
}

TEST(Theory, ASemaphoreIsAQueueOfItsOwn) {
  const Period all = played(R"("pool": {"kind": "cached"}, "semaphores": {"db": 1},
      "traffic": [{"seconds": 6000, "per_second": 50}], "task": [{"ms": 10, "spread": "exponential", "holds": "db"}])")
                         .result.all;
  EXPECT_EQ(all.queue_wait.max, 0);
  EXPECT_THAT(all.total_time.mean, Within(2, 1000.0 / (100 - 50)));  // M/M/1
  EXPECT_THAT(all.gauges.mean(all.permits[0]), Within(1, 0.5));
}

TEST(Theory, ALognormalPartHasItsMeanAndItsTail) {
  const Lengths lengths =
      played(R"("pool": {"kind": "cached"}, "traffic": [{"seconds": 2000, "per_second": 100}],
      "task": [{"ms": 20, "spread": "lognormal", "p99_ms": 150}])")
          .result.all.total_time;
  EXPECT_THAT(lengths.mean, Within(1, 20));
  EXPECT_THAT(lengths.p99, Within(3, 150));
}

}  // namespace
}  // namespace poolprobe::load
