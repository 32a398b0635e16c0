#include <fmt/format.h>

#include "harness/reports/report.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

constexpr int kReportFormat = 1;

Json tally_json(const Tally& tally) {
  return {{"total", tally.total},        {"passed", tally.passed},
          {"failed", tally.failed},      {"known_failures", tally.known_failures},
          {"partial", tally.partial},    {"unsupported", tally.unsupported},
          {"void_runs", tally.void_runs}};
}

Json row_json(const ScoreRow& row) {
  Json json = tally_json(row.all);
  json["contract"] = tally_json(row.contract);
  json["implementation"] = tally_json(row.implementation);
  return json;
}

Json difference_json(const Difference& difference) {
  Json json{{"observation", difference.observation}, {"field", difference.field}};
  if (difference.expected) json["java"] = *difference.expected;
  if (difference.actual) json["ours"] = *difference.actual;
  if (difference.step) {
    json["step"] = difference.step->path;
    json["line"] = difference.step->line;
    if (difference.step->round) json["round"] = *difference.step->round;
  }
  return json;
}

Json result_json(const Result& result) {
  Json json{{"id", result.id},
            {"topic", result.topic},
            {"status", status_name(result.status)},
            {"seconds", result.seconds},
            {"void_runs", result.answer.void_runs}};
  const auto add_text = [&json](const char* key, const std::string& text) {
    if (!text.empty()) json[key] = text;
  };
  add_text("title", result.title);
  add_text("basis", result.basis);
  add_text("reason", brief_reason(result));
  add_text("cause", result.cause);
  add_text("known_failure", result.excuse);
  add_text("stderr", result.answer.stderr_text);
  add_text("rerun", result.rerun);
  if (result.difference) json["difference"] = difference_json(*result.difference);
  if (result.answer.observations.is_object()) json["observations"] = result.answer.observations;
  if (!result.answer.missing.empty()) json["missing"] = result.answer.missing;
  return json;
}

}  // namespace

std::string json_report(const Report& report) {
  const Score score = score_of(report);
  Json json{{"format", kReportFormat},   {"subject", report.subject},
            {"seconds", report.seconds}, {"exit_status", exit_status(report)},
            {"not_run", report.not_run}, {"summary", row_json(score.total)},
            {"topics", Json::object()},  {"results", Json::array()}};
  json["causes"] = Json::array();
  for (const Cause& cause : report.causes.found)
    json["causes"].push_back(
        {{"name", cause.name}, {"words", cause.words}, {"scenarios", cause.ids}});
  json["unexplained"] = report.causes.unexplained;
  for (const auto& [topic, row] : score.topics) json["topics"][topic] = row_json(row);
  for (const Result& result : report.results) json["results"].push_back(result_json(result));
  return printable_lines(json.dump(2, ' ', false, Json::error_handler_t::replace)) + "\n";
}

}  // namespace poolprobe
