#include "tools/load/reports/findings.hpp"
#include "tools/load/reports/limit.hpp"

namespace poolprobe::load {
namespace {

using Ordered = nlohmann::ordered_json;

Ordered lengths_json(const Lengths& lengths) {
  return {{"mean", lengths.mean}, {"p50", lengths.p50}, {"p99", lengths.p99}, {"max", lengths.max}};
}

Ordered semaphores_json(const Load& load, const Period& period) {
  Ordered json = Ordered::object();
  for (std::size_t i = 0; i < load.semaphores.size(); ++i) {
    json[load.semaphores[i].name] = {{"permits", load.semaphores[i].permits},
                                     {"peak", period.permits[i].peak},
                                     {"mean", period.gauges.mean(period.permits[i])}};
  }
  return json;
}

Ordered period_json(const Load& load, const Period& period) {
  const Counts& counts = period.counts;
  const Gauges& gauges = period.gauges;
  Ordered json = {{"seconds", in_units(gauges.length, kSecond)},
                  {"arrived", counts.arrived},
                  {"completed", counts.completed},
                  {"rejected", counts.rejected},
                  {"dropped", counts.dropped},
                  {"run_by_caller", counts.run_by_caller},
                  {"queue_wait_ms", lengths_json(period.queue_wait)},
                  {"total_time_ms", lengths_json(period.total_time)},
                  {"peak_threads", gauges.threads.peak},
                  {"peak_queue", gauges.queue.peak},
                  {"peak_held_up", gauges.held_up.peak},
                  {"mean_busy_threads", gauges.mean(gauges.busy)},
                  {"mean_queue", gauges.mean(gauges.queue)},
                  {"semaphores", semaphores_json(load, period)}};
  if (load.queue_budget_ms) {
    json["over_budget"] = counts.over_budget;
    json["over_budget_percent"] = counts.percent(counts.over_budget);
  }
  if (load.bytes) json["peak_queue_bytes"] = *load.bytes * gauges.queue.peak;
  if (period.recovery) json["recovery_seconds"] = in_units(*period.recovery, kSecond);
  return json;
}

Ordered result_json(const Load& load, const Result& result) {
  const Ordered stops = {nullptr, "waiting", "threads", "time"};
  Ordered json = period_json(load, result.all);
  json["stopped"] = stops.at(result.stop);
  for (const Period& phase : result.phases) json["phases"].push_back(period_json(load, phase));
  return json;
}

Ordered limit_json(const Trial& trial) {
  const Ordered causes = {"nothing", "threads", "core_threads", "semaphore"};
  const Limit limit = limit_of(trial);
  Ordered json = {{"cause", causes.at(limit.cause)}, {"text", limit_text(trial)}};
  if (limit.cause != Limit::kNothing) json["per_second"] = limit.per_second;
  if (limit.cause == Limit::kSemaphore)
    json["semaphore"] = trial.load.semaphores[limit.semaphore].name;
  return json;
}

Ordered trial_json(const Trial& trial) {
  Ordered json = Ordered::object();
  for (const LoadSetting& setting : trial.settings) {
    json["setting"][setting.section == LoadSetting::kPool ? "pool" : "semaphores"][setting.key] =
        Ordered::parse(setting.value.dump());
  }
  json.update(result_json(trial.load, trial.result));
  if (trial.load.queue_budget_ms) json["keeps_budget"] = trial.keeps_budget();
  json["limit"] = limit_json(trial);
  return json;
}

}  // namespace

std::string json_report(const Study& study) {
  const Trial& chosen = study.chosen();
  Ordered json = {{"title", chosen.load.title}, {"seed", study.seed}};
  json.update(trial_json(chosen));
  if (study.is_varied()) {
    for (const Trial& trial : study.trials) json["trials"].push_back(trial_json(trial));
  }
  if (study.jdk) {
    json["jdk"] = {{"runtime", study.jdk->runtime},
                   {"agrees", agree(chosen.result, study.jdk->result)}};
    json["jdk"].update(result_json(chosen.load, study.jdk->result));
  }
  // The title may be a file's name, which need not be UTF-8.
  return json.dump(2, ' ', false, Ordered::error_handler_t::replace) + "\n";
}

}  // namespace poolprobe::load
