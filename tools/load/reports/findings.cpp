#include "tools/load/reports/findings.hpp"

#include <fmt/format.h>

#include "harness/system/text.hpp"
#include "tools/load/reports/limit.hpp"
#include "tools/load/reports/words.hpp"

namespace poolprobe::load {
namespace {

double refused_percent(const Result& result) {
  const Counts& counts = result.all.counts;
  return counts.percent(counts.refused());
}

std::string limit_passed(const Result& result) {
  const Gauges& gauges = result.all.gauges;
  if (result.stop == Result::kTooLong) return "the tasks would take more than a hundred years";
  if (result.stop == Result::kTooManyThreads) {
    return "the pool keeps growing, and has passed the limit of " + grouped(kMostThreads) +
           " threads";
  }
  return fmt::format(
      "{} without end, and more than the limit of {} tasks are waiting",
      gauges.queue.peak > gauges.held_up.peak ? "the queue grows" : "the submitter falls behind",
      grouped(kMostWaiting));
}

std::string stop_text(const Trial& trial) {
  const Result& result = trial.result;
  if (result.stop == Result::kNone) return "";
  return fmt::format("Stopped after {}: {}. The figures are of the run until then.",
                     time_text(in_units(result.all.gauges.length, kSecond)), limit_passed(result));
}

std::string misses_text(const Trial& trial) {
  return fmt::format("{} of the tasks were shed or waited over {} ms, where {} is allowed",
                     percent_text(trial.result.all.counts.missed_percent()),
                     figure(*trial.load.queue_budget_ms),
                     percent_text(trial.load.may_miss_percent));
}

std::string budget_text(const Trial& trial) {
  if (trial.result.stop != Result::kNone || !trial.load.queue_budget_ms) return "";
  return fmt::format("The budget is {}: {}.", trial.keeps_budget() ? "kept" : "not kept",
                     misses_text(trial));
}

std::string choice_text(const Trial& trial) {
  const std::string chosen = settings_text(trial.settings);
  if (trial.result.stop != Result::kNone)
    return "Every setting runs away. The rest is of " + chosen + ".";
  if (!trial.load.queue_budget_ms) {
    return R"(The file has no "queue_budget_ms" to choose by. The rest is of )" + chosen +
           ", which sheds least and then waits least.";
  }
  return fmt::format("{} is {}: {}.",
                     trial.keeps_budget() ? "The smallest setting that keeps the budget"
                                          : "No setting keeps the budget. The nearest",
                     chosen, misses_text(trial));
}

// Of the phase that took longest to recover from.
std::string recovery_text(const Trial& trial) {
  const std::vector<Nanos> ends = phase_ends(trial.load);
  std::vector<Nanos> recoveries;
  recoveries.reserve(ends.size());
  for (const Period& phase : trial.result.phases) recoveries.push_back(phase.recovery.value_or(0));
  // Even a sound pool has a few tasks waiting when the traffic ends.
  if (recoveries.back() < ends.back() / 100) recoveries.back() = 0;
  const auto worst = std::ranges::max_element(recoveries);
  if (*worst == 0) return "";
  const auto index = static_cast<std::size_t>(worst - recoveries.begin());
  const std::string took =
      "it took " + time_text(in_units(*worst, kSecond)) + " until no task was waiting";
  if (index + 1 == ends.size()) return "When the traffic ended, " + took + ".";
  return fmt::format(
      "After phase {}, {}{}.", index + 1, took,
      ends[index] + *worst > ends.back() ? ", and that was only after the traffic had ended" : "");
}

// Caller-runs can keep a pool far below the limit of its threads.
std::string starvation_text(const Result& result) {
  const double behind_percent = 100 * ratio(result.behind, result.all.gauges.length);
  if (behind_percent < 5 || ratio(result.idle_while_behind, result.all.gauges.threads.peak) < 0.2)
    return "";
  return fmt::format(
      "The submitter was behind for {} of the run, while on average {} of the threads were idle: "
      "when it runs a task, nobody refills the queue. A longer queue would keep them busy.",
      percent_text(behind_percent), figure(result.idle_while_behind));
}

std::string overflow_warning(const Trial& trial) {
  const Load::Pool& pool = trial.load.pool;
  if (pool.policy != "discard_oldest" || pool.capacity != 0 || trial.result.all.counts.dropped == 0)
    return "";
  return "A synchronous queue has no oldest task. juc drops the new one; a JDK would overflow its "
         "stack.";
}

std::string jdk_text(const Study& study) {
  if (!study.jdk) return "";
  const Result& ours = study.chosen().result;
  const Result& jdk = study.jdk->result;
  return fmt::format(
      "{} {}: its pool refused {} of the tasks against juc's {}, and its median wait was {} ms "
      "against {}.{}",
      study.jdk->runtime, agree(ours, jdk) ? "agrees" : "differs",
      percent_text(refused_percent(jdk)), percent_text(refused_percent(ours)),
      figure(jdk.all.queue_wait.p50), figure(ours.all.queue_wait.p50),
      agree(ours, jdk) ? ""
                       : " Real threads wake late, above all on a busy machine, and a pool near "
                         "its limit magnifies that.");
}

}  // namespace

std::string subtitle_of(const Study& study) {
  const Load& load = study.chosen().load;
  return fmt::format("{}; {} of traffic, seed {}", pool_text(load),
                     time_text(in_units(phase_ends(load).back(), kSecond)), study.seed);
}

bool agree(const Result& ours, const Result& jdk) {
  const double median = jdk.all.queue_wait.p50;
  return ours.stop == jdk.stop && std::abs(refused_percent(ours) - refused_percent(jdk)) <= 2 &&
         std::abs(ours.all.queue_wait.p50 - median) <= std::max(median / 10, 2.0);
}

std::vector<std::string> findings_of(const Study& study) {
  const Trial& trial = study.chosen();
  std::vector findings{study.is_varied() ? choice_text(trial) : budget_text(trial),
                       stop_text(trial),
                       limit_text(trial),
                       starvation_text(trial.result),
                       recovery_text(trial),
                       overflow_warning(trial),
                       jdk_text(study)};
  std::erase(findings, "");
  return findings;
}

}  // namespace poolprobe::load
