#include <fmt/format.h>

#include "harness/errors.hpp"
#include "harness/reports/report.hpp"
#include "harness/reports/table.hpp"
#include "harness/system/terminal.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

std::string status_label(const Result& result) {
  if (result.fails_run()) return coloured(Colour::red, "FAIL");
  if (result.status == Status::passed) return coloured(Colour::green, "PASS");
  if (result.status == Status::known_failure) return coloured(Colour::yellow, "KNOWN");
  return coloured(Colour::yellow, result.status == Status::partial ? "PARTIAL" : "UNSUPPORTED");
}

// What the subject lacks, most costly first: the order in which to extend an adapter.
std::string gaps_table(const Report& report) {
  constexpr std::size_t kShownGaps = 10;
  std::map<std::pair<Status, std::string>, std::size_t> counts;
  for (const Result& result : report.results) {
    if (result.status == Status::partial || result.status == Status::unsupported) {
      ++counts[{result.status, result.reason}];
    }
  }
  std::multimap<std::size_t, std::vector<std::string>, std::greater<>> by_count;
  for (const auto& [gap, count] : counts) {
    by_count.insert({count, {fmt::format("{} {}", count, status_name(gap.first)), gap.second}});
  }
  std::vector<std::vector<std::string>> rows;
  for (const auto& [count, row] : by_count) {
    if (rows.size() < kShownGaps) rows.push_back(row);
  }
  if (counts.size() > kShownGaps) rows.push_back({"...", "--verbose gives each one's reason"});
  return rows.empty() ? "" : aligned_table(rows) + "\n";
}

std::string causes_text(const Causes& causes) {
  std::string text;
  for (const auto& row : causes_table(causes))
    text += fmt::format("  {}: {}, such as {}\n", row[1], row[0], printable(row[2]));
  return text.empty() ? "" : causes_heading(causes) + "\n" + text + "\n";
}

}  // namespace

std::string terminal_case(const Result& result) {
  const std::string details = explanation_text(result, "  ");
  return fmt::format("{} {}{}{}\n{}{}", status_label(result), printable(result.id),
                     result.title.empty() ? "" : ": ", printable(result.title), details,
                     details.empty() ? "" : "\n");
}

std::string terminal_verdict(const Tally& tally) {
  const std::string line = fmt::format("{} passed, {} failed", tally.passed, tally.failed);
  const Colour without_failures = tally.passed > 0 ? Colour::green : Colour::yellow;
  return coloured(tally.failed > 0 ? Colour::red : without_failures, line) + "\n";
}

std::string terminal_report(const Report& report, bool verbose) {
  const std::string causes = causes_text(report.causes);
  std::string text = causes;
  for (const Result& result : report.results) {
    if (verbose && !result.fails_run()) text += terminal_case(result);
  }
  if (!text.empty() && !text.ends_with("\n\n")) text += "\n";
  for (const Result& result : report.results) {
    if (result.fails_run()) text += terminal_case(result);
  }
  // A terminal shows the end of a long report.
  constexpr std::ptrdiff_t kScreenful = 40;
  if (std::ranges::count(text, '\n') > kScreenful) text += causes;
  const Score score = score_of(report);
  text += gaps_table(report) + aligned_table(score_table(score)) + "\n";
  if (score.total.all.failed == 0 && exit_status(report) == kExitBadInput) {
    text += score.total.all.partial > 0
                ? "Nothing passed: the subject lacks a field in each of these scenarios. To accept "
                  "that, use --write-known-failures.\n"
                : "Nothing was compared: the subject observed none of these scenarios.\n";
  }
  return text +
         fmt::format("{} in {:.1f} s: {}\n", printable(report.subject), report.seconds,
                     other_counts(report, score.total.all)) +
         terminal_verdict(score.total.all);
}

}  // namespace poolprobe
