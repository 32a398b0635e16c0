#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/errors.hpp"
#include "harness/reports/report.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

std::vector<std::string> score_cells(const std::string& name, const ScoreRow& row) {
  std::vector<std::string> cells{name, row.contract.fraction(), row.implementation.fraction()};
  for (const std::size_t count :
       {row.all.failed, row.all.known_failures, row.all.partial, row.all.unsupported}) {
    cells.push_back(count == 0 ? "" : std::to_string(count));
  }
  return cells;
}

}  // namespace

void Tally::add(const Result& result) {
  ++total;
  passed += result.status == Status::passed;
  failed += result.fails_run();
  known_failures += result.status == Status::known_failure;
  partial += result.status == Status::partial;
  unsupported += result.status == Status::unsupported;
  void_runs += result.answer.void_runs;
}

std::string Tally::fraction() const {
  return total == 0 ? "-" : fmt::format("{}/{}", passed, total);
}

Score score_of(const Report& report) {
  Score score;
  for (const Result& result : report.results) {
    for (ScoreRow* row : {&score.total, &score.topics[result.topic]}) {
      row->all.add(result);
      if (result.basis == "contract") row->contract.add(result);
      if (result.basis == "implementation") row->implementation.add(result);
    }
  }
  return score;
}

std::vector<std::vector<std::string>> score_table(const Score& score) {
  std::vector<std::vector<std::string>> rows{
      {"topic", "contract", "implementation", "failed", "known", "partial", "unsupported"}};
  for (const auto& [topic, row] : score.topics) rows.push_back(score_cells(topic, row));
  rows.push_back(score_cells("total", score.total));
  // A count that is zero throughout needs no column.
  for (std::size_t column = rows.front().size(); column-- > 0;) {
    if (!rows.back()[column].empty()) continue;
    for (auto& row : rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
  }
  return rows;
}

std::string other_counts(const Report& report, const Tally& tally) {
  std::vector<std::string> parts;
  if (tally.known_failures > 0) parts.push_back(counted(tally.known_failures, "known failure"));
  if (tally.partial > 0) parts.push_back(fmt::format("{} partial", tally.partial));
  if (tally.unsupported > 0) parts.push_back(fmt::format("{} unsupported", tally.unsupported));
  if (report.not_run > 0) parts.push_back(fmt::format("{} not run", report.not_run));
  parts.push_back(counted(tally.void_runs, "void run"));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string causes_heading(const Causes& causes) {
  return fmt::format(
      "{} explain{} {} of {}. Unlike the JDK's, this pool:", counted(causes.found.size(), "cause"),
      causes.found.size() == 1 ? "s" : "", causes.explained,
      counted(causes.explained + causes.unexplained.size(), "failure"));
}

std::vector<std::vector<std::string>> causes_table(const Causes& causes) {
  std::vector<std::vector<std::string>> rows;
  const auto add = [&rows](const std::string& words, const std::vector<std::string>& ids) {
    rows.push_back({counted(ids.size(), "scenario"), words, ids.front()});
  };
  for (const Cause& cause : causes.found) add(cause.words, cause.ids);
  if (!rows.empty() && !causes.unexplained.empty())
    add("differs in ways that are unexplained", causes.unexplained);
  return rows;
}

int exit_status(const Report& report) {
  const auto any = [&report](auto test) {
    return std::any_of(report.results.begin(), report.results.end(), test);
  };
  if (any([](const Result& one) { return one.status == Status::invalid; })) return kExitBadInput;
  if (any([](const Result& one) { return one.fails_run(); })) return kExitDiffered;
  // Partial results alone prove little: a subject could call every field missing.
  const bool has_evidence = any([](const Result& one) {
    return one.status == Status::passed || (one.compared && one.is_as_listed);
  });
  return has_evidence ? kExitAgreed : kExitBadInput;
}

}  // namespace poolprobe
