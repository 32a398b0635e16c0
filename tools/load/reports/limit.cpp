#include "tools/load/reports/limit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/system/text.hpp"
#include "model/wording.hpp"
#include "tools/load/reports/words.hpp"

namespace poolprobe::load {
namespace {

const Load::Phase& busiest_phase(const Load& load) {
  return *std::ranges::max_element(load.traffic, {}, &Load::Phase::per_second);
}

bool caller_helps(const Trial& trial) { return trial.result.all.counts.run_by_caller > 0; }

// `nanos` is how long all the tasks together kept such places.
Limit limit_from(Limit::Cause cause, std::int64_t places, double nanos, const Result& result) {
  const double ms_each = in_units(ratio(nanos, result.all.counts.completed), kMillisecond);
  if (ms_each == 0) return {};
  return {.cause = cause,
          .places = places,
          .ms_each = ms_each,
          .per_second = ratio(1000 * places, ms_each)};
}

Limit thread_limit(const Trial& trial) {
  const Load::Pool& pool = trial.load.pool;
  const Result& result = trial.result;
  const int core = std::max(pool.core, 1);
  if (core < pool.max && result.all.gauges.threads.peak <= core && pool.capacity != 0) {
    const Limit held_back = limit_from(Limit::kCoreThreads, core, result.working_nanos, result);
    if (!pool.capacity || held_back.per_second < busiest_phase(trial.load).per_second)
      return held_back;
  }
  if (pool.max == std::numeric_limits<int>::max()) return {};
  return limit_from(Limit::kThreads, pool.max + (caller_helps(trial) ? 1 : 0), result.working_nanos,
                    result);
}

std::string cause_text(const Trial& trial, const Limit& limit) {
  const Load::Pool& pool = trial.load.pool;
  const std::string ms = figure(limit.ms_each);
  const std::string most = "at most " + figure(limit.per_second) + " tasks a second";
  if (limit.cause == Limit::kSemaphore) {
    return fmt::format(
        "The semaphore {} limits the throughput: {}, held for {} ms a task, can pass {}, however "
        "many threads there are.",
        model::quote(trial.load.semaphores[limit.semaphore].name), counted(limit.places, "permit"),
        ms, most);
  }
  if (limit.cause == Limit::kCoreThreads) {
    return fmt::format(
        "The core size limits the throughput: the maximum of {} is never reached, since a pool "
        "grows only "
        "when its queue is full and {}, so {} at {} ms a task can do {}.",
        grouped(pool.max), pool.capacity ? "this one never was" : "this one is unbounded",
        counted(limit.places, "thread"), ms, most);
  }
  return fmt::format("The threads limit the throughput: {}{} at {} ms a task can do {}.",
                     counted(pool.max, "thread"), caller_helps(trial) ? " and the caller" : "", ms,
                     most);
}

std::string overload_text(const Trial& trial, const Limit& limit, double rate) {
  const Load::Pool& pool = trial.load.pool;
  const std::string growth = "without end, by " + figure(rate - limit.per_second) + " a second";
  if (!pool.capacity) return "the queue grows " + growth;
  if (pool.max == std::numeric_limits<int>::max()) return "the pool gains threads " + growth;
  if (limit.cause == Limit::kCoreThreads)
    return "the queue fills, by " + figure(rate - limit.per_second) + " a second";
  if (pool.policy == "caller_runs") return "the submitter falls behind " + growth + " or more";
  return "no bounded queue avoids shedding " + percent_text(100 * (1 - limit.per_second / rate));
}

std::string demand_text(const Trial& trial, const Limit& limit) {
  const Load::Phase& phase = busiest_phase(trial.load);
  const auto& traffic = trial.load.traffic;
  const std::string brings = fmt::format(
      "{} brings {}",
      traffic.size() == 1 ? "The traffic" : fmt::format("Phase {}", &phase - traffic.data() + 1),
      figure(phase.per_second));
  // The margin is for the rounding of a limit that the traffic just meets.
  const auto overloads = std::ranges::count_if(traffic, [&limit](const Load::Phase& each) {
    return each.per_second > limit.per_second * 1.000001;
  });
  if (overloads == 0) {
    return fmt::format("{}, which is {} of that.", brings,
                       percent_text(100 * phase.per_second / limit.per_second));
  }
  return fmt::format(
      "{}: if that goes on, {}.{}", brings, overload_text(trial, limit, phase.per_second),
      overloads == 1
          ? ""
          : fmt::format(" {} of the {} phases are over the limit.", overloads, traffic.size()));
}

}  // namespace

Limit limit_of(const Trial& trial) {
  Limit tightest = thread_limit(trial);
  for (std::size_t i = 0; i < trial.load.semaphores.size(); ++i) {
    Limit limit = limit_from(Limit::kSemaphore, trial.load.semaphores[i].permits,
                             trial.result.all.permits[i].nanos, trial.result);
    limit.semaphore = i;
    if (limit.per_second < tightest.per_second) tightest = limit;
  }
  return tightest;
}

std::string limit_text(const Trial& trial) {
  if (trial.result.all.counts.completed == 0)
    return "No task was completed, so the run shows no limit.";
  const Limit limit = limit_of(trial);
  if (limit.cause != Limit::kNothing)
    return cause_text(trial, limit) + " " + demand_text(trial, limit);
  if (trial.result.working_nanos == 0)
    return "Nothing limits the throughput, since the tasks take no time.";
  return fmt::format(
      "Nothing in the pool limits the throughput: it may always add a thread, and it had up to {}.",
      grouped(trial.result.all.gauges.threads.peak));
}

}  // namespace poolprobe::load
