// poolprobe check: runs the chosen scenarios on a subject and compares them with the JDK's answers.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "harness/commands/commands.hpp"
#include "harness/errors.hpp"
#include "harness/reports/report.hpp"
#include "harness/subjects/jdk.hpp"
#include "harness/subjects/subject.hpp"
#include "harness/suite/documented.hpp"
#include "harness/suite/known_failures.hpp"
#include "harness/suite/schedule.hpp"
#include "harness/suite/steps.hpp"
#include "harness/system/files.hpp"
#include "harness/system/layout.hpp"
#include "harness/system/terminal.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start) {
  return Seconds(std::chrono::steady_clock::now() - start).count();
}

// The part of a rerun command that picks the same subject.
std::string subject_arguments(const SubjectOptions& options) {
  std::string text = options.jdk ? " --jdk" : "";
  if (!options.java_home.empty()) text += " --java-home " + shell_quoted(options.java_home);
  if (!options.command.empty()) text += " --subject " + shell_quoted(options.command);
  if (options.timeout_seconds != kDefaultTimeoutSeconds) {
    text += fmt::format(" --timeout {}", options.timeout_seconds);
  }
  return text;
}

class Check {
 public:
  explicit Check(const CheckOptions& options) : options_(options), corpus_(options.corpus) {
    for (const Entry& orphan : corpus_.orphans()) report_.results.push_back(result_for(orphan));
    if (!options.known_failures.empty()) known_ = KnownFailures::load(options.known_failures);
    for (Result& result : known_.vanished(corpus_)) report_.results.push_back(std::move(result));
    start_subject();
    for (const Entry& entry : corpus_.entries()) cases_.push_back({.entry = &entry});
    for (const Entry& entry : corpus_.entries()) {
      if (runs_binaries() && entry.problem.empty() &&
          std::count(kDocumentedIds.begin(), kDocumentedIds.end(), entry.id) > 0) {
        cases_.push_back({.entry = &entry, .on_binary = true});
      }
    }
  }

  const Report& run() {
    const auto start = std::chrono::steady_clock::now();
    run_cases();
    Json seen_by_binaries = Json::object();
    for (Case& one : cases_) {
      if (!one.result) {
        ++report_.not_run;
        continue;
      }
      if (one.on_binary) seen_by_binaries[one.entry->id] = one.result->answer.observations;
      report_.results.push_back(std::move(*one.result));
    }
    if (runs_binaries() && corpus_.is_whole() && report_.not_run == 0) {
      report_.results.push_back(
          transcript_result(seen_by_binaries, read_text(layout().transcript)));
    }
    if (!options_.write_known_failures.empty()) write_known_failures();
    require_enough_passes();
    report_.seconds = seconds_since(start);
    return report_;
  }

 private:
  struct Case {
    const Entry* entry = nullptr;
    bool on_binary = false;  // run by its probe-TOPIC binary, not by the subject
    std::optional<Result> result;
  };

  bool runs_binaries() const {
    return options_.subject.command.empty() && !options_.subject.jdk && corpus_.is_bundled();
  }

  void start_subject() {
    const SubjectOptions& chosen = options_.subject;
    if (chosen.jdk) {
      auto jdk = std::make_unique<ServerSubject>(java_runner(chosen.java_home));
      report_.subject = jdk->greet().runtime;
      subject_ = std::move(jdk);
    } else {
      report_.subject = chosen.command.empty() ? "juc" : chosen.command;
      subject_ = std::make_unique<CommandSubject>(command_of(chosen));
    }
  }

  void run_cases() {
    Progress progress("checking", cases_.size());
    std::atomic<std::size_t> failures = 0;
    std::vector<Job> jobs;
    jobs.reserve(cases_.size());
    for (Case& one : cases_) {
      jobs.push_back({is_timed(one.entry->scenario), [&] {
                        one.result = run_case(*one.entry, one.on_binary);
                        failures += one.result->fails_run();
                        progress.advance(failures > 0 ? fmt::format("({} failed)", failures.load())
                                                      : "");
                        return !options_.fail_fast || failures == 0;
                      }});
    }
    run_jobs(jobs, parallelism(options_.jobs,
                               options_.subject.jdk ? kTimedJvmsPerCore : kTimedProbesPerCore));
  }

  Result run_case(const Entry& entry, bool on_binary) const {
    Result result = result_for(entry);
    if (on_binary) {
      result.id += "@" + documented_binary(entry.id);
      result.topic = kDocumentedTopic;
    }
    if (!entry.problem.empty()) return result;
    try {
      result.java = load_expected(corpus_, entry);
    } catch (const InputError& error) {
      result.reason = error.what();
      return result;
    }
    result.rerun = corpus_.command_for("check" + subject_arguments(options_.subject), entry.id);
    const RunOptions how{.time_limit = Seconds(options_.subject.timeout_seconds),
                         .trace = !options_.html.empty()};
    const auto start = std::chrono::steady_clock::now();
    result.answer =
        on_binary ? run_documented(entry.id, how.time_limit) : subject_->run(entry.scenario, how);
    result.seconds = seconds_since(start);
    judge(result);
    known_.apply(result);
    return result;
  }

  // A pass that turns unsupported or partial is no failure by itself.
  void require_enough_passes() {
    const std::size_t passed = std::ranges::count(report_.results, Status::passed, &Result::status);
    if (passed >= options_.min_passed) return;
    report_.results.push_back(
        {.id = "--min-passed",
         .topic = "(run)",
         .title = fmt::format("At least {} must pass", counted(options_.min_passed, "scenario")),
         .status = Status::failed,
         .reason = fmt::format("only {} did; --verbose shows the others", passed)});
  }

  void write_known_failures() {
    known_ = KnownFailures::update(options_.write_known_failures, corpus_, report_.results);
    for (Result& result : report_.results) known_.apply(result);
    print_out(fmt::format("{} lists {}\n\n", printable(options_.write_known_failures),
                          counted(known_.size(), "known failure")));
  }

  const CheckOptions& options_;
  const Corpus corpus_;
  KnownFailures known_;
  std::unique_ptr<Subject> subject_;
  std::vector<Case> cases_;
  Report report_;
};

}  // namespace

int check_command(const CheckOptions& options) {
  Check check(options);
  const Report& report = check.run();
  print_out(terminal_report(report, options.verbose));
  if (!options.junit.empty()) write_atomically(options.junit, junit_report(report));
  if (!options.json.empty()) write_atomically(options.json, json_report(report));
  if (!options.html.empty()) write_atomically(options.html, html_report(report));
  return exit_status(report);
}

}  // namespace poolprobe
