#include "harness/subjects/subject.hpp"

#include <fmt/format.h>

#include "harness/errors.hpp"
#include "harness/subjects/folding.hpp"
#include "harness/subjects/jdk.hpp"
#include "harness/system/files.hpp"
#include "harness/system/layout.hpp"
#include "harness/system/limits.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

constexpr Seconds kServerStartLimit{120};

std::string request_text(const Scenario& scenario, const RunOptions& options) {
  Json request = scenario.plain;
  if (options.trace) request["options"]["trace"] = true;
  if (options.trace && scenario.is_unrolled())
    request["options"]["trace_steps"] = scenario.unrolling.last_steps;
  if (options.jitter) request["options"]["jitter"] = *options.jitter;
  return json_text(request);
}

const std::string& greeting_request() {
  static const std::string request =
      request_text(parse_scenario(R"({"title": "A server answers", "pool": {},
                         "steps": [{"do": "shutdown", "as": "shutdown"}]})",
                                  "greeting"),
                   {});
  return request;
}

// A shell's statuses for "cannot execute" and "not found". The dynamic loader also uses the second.
bool never_started(const Output& output) {
  return output.exit_code == 126 || output.exit_code == 127;
}

}  // namespace

Answer until_not_void(const std::function<Answer()>& run) {
  Answer answer;
  for (int void_runs = 0; void_runs < kMostVoidRuns; ++void_runs) {
    answer = run();
    if (answer.short_of_threads) throw Shortage::of_processes(answer.reason);
    answer.void_runs = void_runs;
    if (answer.kind != Answer::Kind::void_run) return answer;
  }
  answer.void_runs = kMostVoidRuns;
  answer.reason = fmt::format(
      "could not keep the scenario's time in {} runs: the machine is too busy, the steps are "
      "too many for their deadlines, or the pool acts later than it should (the last run: {})",
      kMostVoidRuns, answer.reason);
  return answer;
}

Answer Subject::run(const Scenario& scenario, const RunOptions& options) {
  const std::string request = request_text(scenario, options);
  Answer answer = until_not_void([&] { return run_once(request, options.time_limit); });
  fold_answer(scenario, answer);
  return answer;
}

Answer CommandSubject::run_once(const std::string& request, Seconds time_limit) {
  const auto file = folder_.path() / fmt::format("scenario-{}.json", ++files_made_);
  write_atomically(file, request + "\n");
  Command command = command_;
  command.push_back(file);
  const Output output = run_process(command, time_limit);
  std::filesystem::remove(file);
  Answer answer = read_answer(output);
  if (output.exit_code != 0 && tells_of_refused_thread(output.err)) {
    throw Shortage::of_processes("the subject cannot start a process or thread: " +
                                 answer.stderr_text);
  }
  if (never_started(output)) {
    throw SetupError(
        fmt::format("cannot start the subject: it {}\n{}", output.failure, answer.stderr_text));
  }
  return answer;
}

ServerSubject::ServerSubject(Command command) : command_(std::move(command)) {
  command_.emplace_back("--serve");
}

Answer ServerSubject::greet() { return run_once(greeting_request(), kServerStartLimit); }

Answer ServerSubject::run_once(const std::string& request, Seconds time_limit) {
  std::unique_ptr<Process> server = take_or_start();
  Answer answer = read_answer(server->exchange(request, time_limit));
  if (answer.kind != Answer::Kind::broke && !answer.retire) {
    const std::scoped_lock lock(idle_mutex_);
    idle_.push_back(std::move(server));
  }
  return answer;
}

std::unique_ptr<Process> ServerSubject::take_idle() {
  const std::scoped_lock lock(idle_mutex_);
  if (idle_.empty()) return nullptr;
  std::unique_ptr<Process> server = std::move(idle_.front());
  idle_.pop_front();
  return server;
}

std::unique_ptr<Process> ServerSubject::take_or_start() {
  if (auto server = take_idle()) return server;
  const std::scoped_lock lock(start_mutex_);
  if (auto server = take_idle()) return server;
  // The greeting keeps start-up out of the first scenario's time limit. A second one shows that the
  // command has the serve mode.
  auto server = std::make_unique<Process>(command_);
  for (const bool is_first : {true, false}) {
    const Answer answer = read_answer(server->exchange(greeting_request(), kServerStartLimit));
    if (answer.short_of_threads) throw Shortage::of_processes(answer.reason);
    if (answer.retire) return std::make_unique<Process>(command_);
    if (answer.kind != Answer::Kind::broke) continue;
    const std::string failure =
        fmt::format("cannot {}: {}\n{}",
                    is_first ? "start the subject" : "keep the subject running with --serve",
                    answer.reason, answer.stderr_text);
    if (tells_of_refused_thread(answer.stderr_text)) throw Shortage::of_processes(failure);
    throw SetupError(failure);
  }
  return server;
}

Command builtin_probe() { return {bundled_program("poolprobe-juc")}; }

Command shell_command(const std::string& text) {
  // A line end after the text would make the scenario file a command of its own.
  const std::string trimmed = text.substr(0, text.find_last_not_of(" \t\r\n;") + 1);
  if (trimmed.empty()) throw SetupError("--subject needs a command");
  return {"/bin/sh", "-c", trimmed + " \"$@\"", "sh"};
}

Command command_of(const SubjectOptions& options) {
  if (options.jdk) return java_runner(jdk_to_run(options.java_home));
  if (!options.java_subject.empty())
    return java_runner(jdk_to_run(options.java_home), options.java_subject, options.classpath);
  return options.command.empty() ? builtin_probe() : shell_command(options.command);
}

std::unique_ptr<Subject> subject_of(const SubjectOptions& options) {
  if (options.serve || options.runs_on_java())
    return std::make_unique<ServerSubject>(command_of(options));
  return std::make_unique<CommandSubject>(command_of(options));
}

std::string arguments_for(const SubjectOptions& options) {
  std::string text = options.jdk ? " --jdk" : "";
  for (const auto& [option, value] : {std::pair("--java-home", options.java_home),
                                      {"--subject", options.command},
                                      {"--java-subject", options.java_subject},
                                      {"--classpath", options.classpath}}) {
    if (!value.empty()) text += fmt::format(" {} {}", option, shell_quoted(value));
  }
  if (options.serve) text += " --serve";
  if (options.timeout_seconds != kDefaultTimeoutSeconds)
    text += fmt::format(" --timeout {}", options.timeout_seconds);
  return text;
}

}  // namespace poolprobe
