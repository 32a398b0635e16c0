#include "tools/load/reports/tables.hpp"

#include <fmt/format.h>

#include "tools/load/reports/words.hpp"

namespace poolprobe::load {
namespace {

constexpr std::size_t kMostColumns = 6;

// Each figure with its label. Which there are depends on the load alone.
using Cells = std::vector<std::pair<std::string, std::string>>;

std::string with_share(std::int64_t some, const Counts& counts) {
  return some == 0 ? "0"
                   : fmt::format("{} ({})", grouped(some), percent_text(counts.percent(some)));
}

void add_counts(Cells& cells, const Load& load, const Period& period) {
  const Counts& counts = period.counts;
  cells.emplace_back("arrived", grouped(counts.arrived));
  cells.emplace_back("completed", grouped(counts.completed));
  cells.emplace_back("rejected", with_share(counts.rejected, counts));
  cells.emplace_back("dropped", with_share(counts.dropped, counts));
  cells.emplace_back("run by the caller", with_share(counts.run_by_caller, counts));
  if (load.queue_budget_ms)
    cells.emplace_back("over budget", with_share(counts.over_budget, counts));
}

void add_lengths(Cells& cells, const std::string& name, const Lengths& lengths, bool has_any) {
  const auto text = [has_any](double ms) { return has_any ? figure(ms) : "-"; };
  cells.emplace_back(name + ", mean (ms)", text(lengths.mean));
  cells.emplace_back("  median", text(lengths.p50));
  cells.emplace_back("  99th percentile", text(lengths.p99));
  cells.emplace_back("  maximum", text(lengths.max));
}

std::string queue_memory(const Load& load, const Period& period) {
  return bytes_text(static_cast<double>(*load.bytes) *
                    static_cast<double>(period.gauges.queue.peak));
}

void add_peaks(Cells& cells, const Load& load, const Period& period) {
  cells.emplace_back("peak threads", grouped(period.gauges.threads.peak));
  cells.emplace_back("peak queue", grouped(period.gauges.queue.peak));
  if (load.bytes) cells.emplace_back("  its memory", queue_memory(load, period));
  if (load.pool.policy == "caller_runs")
    cells.emplace_back("peak arrivals held up", grouped(period.gauges.held_up.peak));
  for (std::size_t i = 0; i < load.semaphores.size(); ++i) {
    const Load::Semaphore& semaphore = load.semaphores[i];
    cells.emplace_back("peak use of " + semaphore.name,
                       fmt::format("{} of {}", period.permits[i].peak, semaphore.permits));
  }
}

Cells column_of(const Load& load, const Period& period, const std::string& head) {
  Cells cells{{"", head}};
  add_counts(cells, load, period);
  add_lengths(cells, "queue wait", period.queue_wait, period.counts.started > 0);
  add_lengths(cells, "total time", period.total_time, period.counts.completed > 0);
  add_peaks(cells, load, period);
  if (load.traffic.size() > 1) {
    cells.emplace_back("recovered after",
                       period.recovery ? time_text(in_units(*period.recovery, kSecond)) : "-");
  }
  return cells;
}

std::vector<Cells> columns_of(const Study& study) {
  const auto& [settings, load, result] = study.chosen();
  std::vector<Cells> columns{column_of(load, result.all, "all")};
  if (study.jdk) columns.push_back(column_of(load, study.jdk->result.all, "on the JDK"));
  if (load.traffic.size() == 1) return columns;
  for (std::size_t i = 0; i < load.traffic.size(); ++i) {
    columns.push_back(column_of(load, result.phases[i], fmt::format("phase {}", i + 1)));
    if (study.jdk) columns.push_back(column_of(load, study.jdk->result.phases[i], "on the JDK"));
  }
  return columns;
}

std::string verdict_of(const Study& study, const Trial& trial) {
  if (trial.result.stop != Result::kNone) return "stopped: runs away";
  if (!trial.load.queue_budget_ms) return "none set";
  if (!trial.keeps_budget()) return "not kept";
  return &trial == &study.chosen() ? "kept  <- smallest" : "kept";
}

Cells row_of(const Study& study, const Trial& trial, bool shows_caller) {
  const Period& all = trial.result.all;
  const auto share = [&all](std::int64_t some) { return percent_text(all.counts.percent(some)); };
  Cells cells;
  for (const LoadSetting& setting : trial.settings)
    cells.emplace_back(setting.key, value_text(setting));
  cells.emplace_back("shed", share(all.counts.shed()));
  if (shows_caller) cells.emplace_back("by caller", share(all.counts.run_by_caller));
  if (trial.load.queue_budget_ms) cells.emplace_back("over budget", share(all.counts.over_budget));
  cells.emplace_back("median wait", figure(all.queue_wait.p50) + " ms");
  cells.emplace_back("p99 wait", figure(all.queue_wait.p99) + " ms");
  cells.emplace_back("p99 total", figure(all.total_time.p99) + " ms");
  cells.emplace_back("threads", grouped(all.gauges.threads.peak));
  cells.emplace_back("queued", grouped(all.gauges.queue.peak));
  if (trial.load.bytes) cells.emplace_back("memory", queue_memory(trial.load, all));
  cells.emplace_back("budget", verdict_of(study, trial));
  return cells;
}

}  // namespace

std::vector<Table> figure_tables(const Study& study) {
  std::vector<Table> tables;
  std::size_t placed = 0;
  for (const Cells& column : columns_of(study)) {
    if (placed++ % kMostColumns == 0) {
      tables.emplace_back();
      for (const auto& [label, text] : column) tables.back().push_back({label});
    }
    for (std::size_t row = 0; row < column.size(); ++row)
      tables.back()[row].push_back(column[row].second);
  }
  return tables;
}

Table settings_table(const Study& study) {
  const bool shows_caller = std::ranges::any_of(
      study.trials, [](const Trial& trial) { return trial.load.pool.policy == "caller_runs"; });
  Table table(1);
  for (const auto& [label, text] : row_of(study, study.chosen(), shows_caller))
    table[0].push_back(label);
  for (const Trial& trial : study.trials) {
    table.emplace_back();
    for (const auto& [label, text] : row_of(study, trial, shows_caller))
      table.back().push_back(text);
  }
  return table;
}

}  // namespace poolprobe::load
