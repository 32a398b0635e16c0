#include "harness/suite/documented.hpp"

#include <fmt/format.h>

#include "harness/subjects/subject.hpp"
#include "harness/system/layout.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {

std::string documented_binary(const std::string& id) { return "probe-" + topic_of(id); }

Answer run_documented(const std::string& id, Seconds time_limit) {
  const Command command{bundled_program(documented_binary(id)), id};
  return until_not_void([&] { return read_answer(run_process(command, time_limit)); });
}

Result transcript_result(const Json& observed, std::string_view published) {
  Result result{.id = "documented/transcript",
                .topic = kDocumentedTopic,
                .title = "The probe binaries reproduce the published transcript",
                .basis = "implementation",
                .status = Status::passed,
                .rerun = fmt::format("{} transcript | diff {} -", own_name(),
                                     shell_quoted(layout().transcript.string())),
                .compared = true};
  const std::vector<std::string> java = split_lines(published);
  const std::vector<std::string> ours = transcript_lines(observed);
  result.java.observations = java;
  result.answer = {.kind = Answer::Kind::observed, .observations = ours};
  const auto [java_line, our_line] =
      std::mismatch(java.begin(), java.end(), ours.begin(), ours.end());
  if (java_line == java.end() && our_line == ours.end()) return result;
  result.status = Status::failed;
  Difference& difference = result.difference.emplace();
  difference.field = fmt::format("line {}", java_line - java.begin() + 1);
  if (java_line != java.end()) difference.expected.emplace(*java_line);
  if (our_line != ours.end()) difference.actual.emplace(*our_line);
  return result;
}

}  // namespace poolprobe
