#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "harness/reports/report.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

// pugixml escapes markup, but would pass on control characters and bad UTF-8.
void set_attribute(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = printable(value).c_str();
}

void set_counts(pugi::xml_node node, const Tally& tally) {
  node.append_attribute("tests") = tally.total;
  node.append_attribute("failures") = tally.failed;
  node.append_attribute("errors") = 0;
}

void add_test_case(pugi::xml_node suite, const Result& result) {
  pugi::xml_node test = suite.append_child("testcase");
  set_attribute(test, "classname", result.topic);
  set_attribute(test, "name", result.id);
  set_attribute(test, "time", fmt::format("{:.3f}", result.seconds));
  if (result.status != Status::passed) {
    pugi::xml_node verdict = test.append_child(result.fails_run() ? "failure" : "skipped");
    const std::string kind =
        result.fails_run() ? "" : status_name(result.status) + std::string(": ");
    set_attribute(verdict, "message", kind + brief_reason(result));
    verdict.text() = (printable(result.title) + "\n" + explanation_text(result, "")).c_str();
  }
  if (!result.answer.stderr_text.empty()) {
    test.append_child("system-err").text() = printable_lines(result.answer.stderr_text).c_str();
  }
}

}  // namespace

std::string junit_report(const Report& report) {
  const Score score = score_of(report);
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  set_attribute(root, "name", "poolprobe: " + report.subject);
  set_attribute(root, "time", fmt::format("{:.3f}", report.seconds));
  set_counts(root, score.total.all);
  std::map<std::string, pugi::xml_node> suites;
  for (const auto& [topic, row] : score.topics) {
    suites[topic] = root.append_child("testsuite");
    set_attribute(suites[topic], "name", topic);
    set_counts(suites[topic], row.all);
    // Only here: Jenkins xUnit's schema does not allow it on the root.
    suites[topic].append_attribute("skipped") = row.all.total - row.all.passed - row.all.failed;
  }
  for (const Result& result : report.results) add_test_case(suites[result.topic], result);
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace poolprobe
