// poolprobe run: one scenario's observations.
#include <fmt/format.h>

#include "harness/commands/commands.hpp"
#include "harness/errors.hpp"
#include "harness/reports/timeline.hpp"
#include "harness/subjects/subject.hpp"
#include "harness/system/terminal.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

std::string answer_text(const Answer& answer) {
  std::string text = "{\n  \"observations\": " + json_block(answer.observations);
  const auto add = [&text](const char* key, const Json& value) {
    text += fmt::format(",\n  \"{}\": {}", key, printable(json_text(value)));
  };
  if (!answer.missing.empty()) add("missing", answer.missing);
  if (!answer.runtime.empty()) add("runtime", answer.runtime);
  if (!answer.deliberate.empty()) add("deliberate", answer.deliberate);
  return text + "\n}\n";
}

}  // namespace

int run_command(const RunFileOptions& options) {
  const Scenario scenario = load_scenario(options.file);
  // One run needs no server, unless the user asks for that mode.
  const std::unique_ptr<Subject> subject =
      options.subject.serve ? subject_of(options.subject)
                            : std::make_unique<CommandSubject>(command_of(options.subject));
  const Answer answer = subject->run(
      scenario, {.time_limit = Seconds(options.subject.timeout_seconds), .trace = options.trace});
  for (const std::string& line : split_lines(answer.stderr_text)) print_error(line);
  if (!answer.observed()) {
    const bool unsupported = answer.kind == Answer::Kind::unsupported;
    print_error(
        fmt::format("{}: {}{}", options.file, unsupported ? "unsupported: " : "", answer.reason));
    return answer.kind == Answer::Kind::broke ? kExitDiffered : kExitBadInput;
  }
  if (options.trace) {
    if (answer.trace.is_null()) print_error("poolprobe: the subject gave no trace");
    print_out(terminal_timeline(timeline_of(scenario, answer.trace, answer.observations)) + "\n");
  }
  print_out(answer_text(answer));
  return kExitAgreed;
}

}  // namespace poolprobe
