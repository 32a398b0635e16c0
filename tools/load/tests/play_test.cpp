// Even arrivals of fixed length, whose fate can be worked out on paper.
#include "tools/load/reports/findings.hpp"
#include "tools/load/reports/limit.hpp"
#include "tools/load/tests/support.hpp"

namespace poolprobe::load {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Five tasks of 100 ms, at 0, 10, 20, 30 and 40 ms.
Period five_tasks_on(const std::string& pool) {
  return played(R"("pool": {)" + pool + R"(}, "task": [{"ms": 100}], "queue_budget_ms": 90,
      "traffic": [{"seconds": 0.05, "per_second": 100, "arrivals": "even"}])")
      .result.all;
}

TEST(Policies, AbortAndDiscardShedTheNewest) {
  for (const std::string policy : {"abort", "custom", "discard"}) {
    const Period all = five_tasks_on(R"("capacity": 2, "policy": ")" + policy + '"');
    EXPECT_EQ(all.counts.completed, 3);
    EXPECT_EQ(all.counts.rejected, policy == "discard" ? 0 : 2);
    EXPECT_EQ(all.counts.dropped, policy == "discard" ? 2 : 0);
    EXPECT_EQ(all.queue_wait.max, 180);
    EXPECT_EQ(all.counts.over_budget, 1);  // a wait of just the budget is within it
  }
}

TEST(Policies, DiscardOldestKeepsTheNewest) {
  const Period all =
      five_tasks_on(R"("queue": "array", "capacity": 2, "policy": "discard_oldest")");
  EXPECT_EQ(all.counts.dropped, 2);
  EXPECT_EQ(all.queue_wait.p50, 70);
  EXPECT_EQ(all.queue_wait.max, 160);
}

TEST(Policies, CallerRunsMakesLaterArrivalsLate) {
  // The caller runs the third from 20 to 120 ms, queues the fourth, and runs the fifth.
  const Period all = five_tasks_on(R"("capacity": 1, "policy": "caller_runs")");
  EXPECT_EQ(all.counts.run_by_caller, 2);
  EXPECT_EQ(all.counts.completed, 5);
  EXPECT_EQ(all.gauges.held_up.peak, 2);
  EXPECT_EQ(all.queue_wait.mean, (0 + 90 + 0 + 170 + 80) / 5.0);
}

TEST(Policies, ASubmitterThatIsBehindOutrunsIdleWorkers) {
  // Four tasks at once make the caller run one. A worker is idle when it gets to the next two,
  // and yet the first of those fills the queue.
  const Result result = played(R"("pool": {"core": 2, "capacity": 1, "policy": "caller_runs"},
      "traffic": [{"seconds": 0.004, "per_second": 1000, "arrivals": "even"},
                  {"seconds": 0.002, "per_second": 1000, "arrivals": "even"}], "task": [{"ms": 100}])")
                            .result;
  EXPECT_EQ(result.phases[0].counts.run_by_caller, 1);
  EXPECT_EQ(result.phases[1].counts.run_by_caller, 1);
}

TEST(Pools, EveryUnboundedQueueServesInOrder) {
  for (const char* pool :
       {R"("max": 9)", R"("queue": "priority", "capacity": 1)", R"("core": 0, "max": 1)",
        R"("kind": "fixed")", R"("kind": "single")", R"("kind": "scheduled")",
        R"("kind": "scheduled", "core": 0)", R"("kind": "single_scheduled")"}) {
    const Period all = five_tasks_on(pool);
    EXPECT_EQ(all.queue_wait.max, 360) << pool;
    EXPECT_EQ(all.gauges.threads.peak, 1) << pool;
    EXPECT_EQ(all.gauges.queue.peak, 4) << pool;
  }
}

TEST(Pools, GrowOnlyOnceTheQueueIsFull) {
  const Period all = five_tasks_on(R"("max": 9, "queue": "array", "capacity": 2, "fair": true)");
  EXPECT_EQ(all.gauges.threads.peak, 3);
  EXPECT_EQ(all.queue_wait.max, 110);
  EXPECT_EQ(five_tasks_on(R"("kind": "cached")").gauges.threads.peak, 5);
}

TEST(Pools, AWorkerThatFinishesAsATaskArrivesCanTakeIt) {
  const Counts counts = played(R"("pool": {"queue": "synchronous"}, "task": [{"ms": 4}, {"ms": 6}],
      "traffic": [{"seconds": 1, "per_second": 100, "arrivals": "even"}])")
                            .result.all.counts;
  EXPECT_EQ(counts.completed, 100);
}

TEST(Phases, ThreadsLeaveAfterTheKeepAlive) {
  const Result result =
      played(
          R"("pool": {"max": 9, "queue": "synchronous", "keep_alive_ms": 1000}, "task": [{"ms": 100}],
      "traffic": [{"seconds": 0.05, "per_second": 100, "arrivals": "even"}, {"seconds": 1, "per_second": 0},
                  {"seconds": 1, "per_second": 0}, {"seconds": 1, "per_second": 0}])")
          .result;
  EXPECT_EQ(result.phases[2].gauges.threads.peak, 5);
  EXPECT_EQ(result.phases[3].gauges.threads.peak, 1);
}

TEST(Phases, ABurstIsWorkedOff) {
  // The burst leaves 100 tasks, and each second then works off 50.
  const Result result = played(R"("pool": {}, "task": [{"ms": 10}],
      "traffic": [{"seconds": 1, "per_second": 50, "arrivals": "even"}, {"seconds": 1, "per_second": 200, "arrivals": "even"},
                  {"seconds": 5, "per_second": 50, "arrivals": "even"}])")
                            .result;
  EXPECT_EQ(result.phases[0].recovery, std::nullopt);
  EXPECT_NEAR(in_units(result.phases[1].recovery.value_or(0), kMillisecond), 2000, 20);
  EXPECT_EQ(result.phases[1].counts.completed, 200);
  EXPECT_EQ(result.phases[1].gauges.queue.peak, 100);
}

TEST(Runaways, AreStopped) {
  const std::string flood =
      R"(, "traffic": [{"seconds": 90, "per_second": 1e6}], "task": [{"ms": 1000}])";
  const Result queue = played(R"("pool": {})" + flood).result;
  EXPECT_EQ(queue.stop, Result::kTooManyWaiting);
  EXPECT_LT(queue.all.counts.arrived, kMostWaiting + 10);
  EXPECT_EQ(played(R"("pool": {"capacity": 1, "policy": "caller_runs"})" + flood).result.stop,
            Result::kTooManyWaiting);
  EXPECT_EQ(played(R"("pool": {"kind": "cached"})" + flood).result.stop, Result::kTooManyThreads);
  EXPECT_EQ(
      played(R"("pool": {}, "traffic": [{"seconds": 1, "per_second": 1e5}], "task": [{"ms": 1e8}])")
          .result.stop,
      Result::kTooLong);
}

TEST(Seeds, GiveTheSameTrafficEverywhere) {
  const Load load = parse_load(R"({"pool": {}, "traffic": [{"seconds": 9, "per_second": 100}],
      "task": [{"ms": 5, "spread": "exponential"}, {"ms": 5, "spread": "lognormal", "p99_ms": 20}]})",
                               "load.json");
  const Arrivals arrivals(load, 1);
  EXPECT_EQ(arrivals.time(), 32'208'114);
  EXPECT_EQ(arrivals.length_of(7, 0), 947'846);
  EXPECT_EQ(arrivals.length_of(7, 1), 5'504'169);
  EXPECT_NE(Arrivals(load, 2).time(), arrivals.time());
}

TEST(Memory, SlicesMergeWhenARunOutlastsItsTraffic) {
  Series series(kSecond);
  for (Nanos time = 0; time < 1000 * kSecond; time += kSecond / 10)
    ++series.at(time).counts.arrived;
  std::int64_t arrived = 0;
  for (const Slice& slice : series.slices()) arrived += slice.counts.arrived;
  EXPECT_EQ(arrived, 10'000);
  EXPECT_LE(series.slices().size(), 500U);
}

TEST(Memory, PercentilesKeepTheirStatedPrecision) {
  for (const Nanos unit : {Nanos{7}, Nanos{12'345}, kSecond}) {
    Histogram histogram;
    for (Nanos i = 10'000; i > 0; --i) histogram.add(i * unit);
    const double p99 = in_units(9900 * unit, kMillisecond);
    EXPECT_NEAR(histogram.summary().p99, p99, std::max(0.004 * p99, 0.0011));
    EXPECT_EQ(histogram.summary().max, in_units(10'000 * unit, kMillisecond));
  }
}

std::string limit_with(const std::string& pool, int permits) {
  return limit_text(played(
      R"("pool": {)" + pool + R"(}, "semaphores": {"db": )" + std::to_string(permits) +
      R"(}, "traffic": [{"seconds": 20, "per_second": 200}], "task": [{"ms": 50, "holds": "db"}])"));
}

TEST(Limits, AQueueTooShortForCallerRunsIsNamed) {
  const auto findings_with = [](const std::string& capacity) {
    return findings_of(
        {.trials = {played(R"("pool": {"core": 8, "policy": "caller_runs", "capacity": )" +
                           capacity + R"(},
        "traffic": [{"seconds": 20, "per_second": 200}], "task": [{"ms": 50}])")}});
  };
  const auto says_so = testing::Contains(HasSubstr("nobody refills the queue"));
  EXPECT_THAT(findings_with("2"), says_so);
  EXPECT_THAT(findings_with("50"), testing::Not(says_so));
}

TEST(Agreement, AllowsTwoPointsAndTenPercentOrTwoMilliseconds) {
  const auto run = [](std::int64_t rejected, double median) {
    return Result{
        .all = {.counts = {.arrived = 1000, .rejected = rejected}, .queue_wait = {.p50 = median}}};
  };
  EXPECT_TRUE(agree(run(100, 91), run(119, 100)));
  EXPECT_TRUE(agree(run(0, 0), run(0, 1.9)));
  EXPECT_FALSE(agree(run(100, 100), run(121, 100)));
  EXPECT_FALSE(agree(run(100, 89), run(100, 100)));
}

TEST(Limits, AreNamed) {
  EXPECT_THAT(limit_with(R"("core": 12, "capacity": 24)", 16),
              AllOf(HasSubstr("The threads"), HasSubstr("most 240 ")));
  EXPECT_THAT(
      limit_with(R"("core": 12, "capacity": 24)", 8),
      AllOf(HasSubstr(R"(semaphore "db")"), HasSubstr("most 160 "), HasSubstr("shedding 20%")));
  EXPECT_THAT(limit_with(R"("core": 4, "max": 64)", 16),
              AllOf(HasSubstr("64 is never reached"), HasSubstr("unbounded"),
                    HasSubstr("grows without end, by 120 ")));
  EXPECT_THAT(limit_with(R"("core": 4, "max": 64, "capacity": 9999)", 16),
              HasSubstr("this one never was"));
  EXPECT_THAT(limit_with(R"("core": 4, "max": 14, "capacity": 9)", 16), HasSubstr("most 280 "));
  EXPECT_THAT(limit_with(R"("core": 4, "capacity": 9, "policy": "caller_runs")", 16),
              AllOf(HasSubstr("and the caller"), HasSubstr("falls behind")));
}

}  // namespace
}  // namespace poolprobe::load
