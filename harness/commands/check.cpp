// poolprobe check: runs the chosen scenarios on a subject and compares them with the JDK's answers.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "harness/commands/commands.hpp"
#include "harness/errors.hpp"
#include "harness/reports/report.hpp"
#include "harness/reports/results_folder.hpp"
#include "harness/subjects/jdk.hpp"
#include "harness/subjects/subject.hpp"
#include "harness/suite/documented.hpp"
#include "harness/suite/known_failures.hpp"
#include "harness/suite/schedule.hpp"
#include "harness/suite/steps.hpp"
#include "harness/suite/variations.hpp"
#include "harness/system/files.hpp"
#include "harness/system/layout.hpp"
#include "harness/system/terminal.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start) {
  return Seconds(std::chrono::steady_clock::now() - start).count();
}

class Check {
 public:
  explicit Check(const CheckOptions& options) : options_(options), corpus_(options.corpus) {
    for (const Entry& orphan : corpus_.orphans()) report_.results.push_back(result_for(orphan));
    guard_files();
    if (!options.known_failures.empty()) known_ = KnownFailures::load(options.known_failures);
    if (!options.write_known_failures.empty())
      new_list_ = KnownFailures::load_or_begin(options.write_known_failures);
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
    if (new_list_) write_known_failures();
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
    if (wants_causes())
      report_.causes = find_causes(report_.results, corpus_.is_whole(), options_.jobs);
    require_enough_passes();
    report_.seconds = seconds_since(start);
    if (results_folder_) results_folder_->write(report_);
    return report_;
  }

 private:
  struct Case {
    const Entry* entry = nullptr;
    bool on_binary = false;  // run by its probe-TOPIC binary, not by the subject
    std::optional<Result> result;
    bool varies = false;
  };

  bool runs_binaries() const { return options_.subject.is_builtin() && corpus_.is_bundled(); }

  // A green run in CI need not wait for an account of its known failures.
  bool wants_causes() const {
    const bool is_read = !options_.html.empty() || !options_.json.empty() || options_.verbose ||
                         new_list_ || std::ranges::any_of(report_.results, &Result::fails_run);
    return is_read && !options_.no_causes && !options_.fail_fast && !options_.subject.is_builtin();
  }

  void guard_files() {
    FileGuard guard;
    corpus_.guard_scenarios(guard);
    corpus_.guard_expected_files(guard);
    guard.reads(layout().transcript, "the published transcript");
    guard.reads_all_in(layout().java, "part of the Java runner");
    guard.reads(options_.known_failures, "the list of known failures");
    guard.reads(layout().traits, "part of the Java runner");
    guard.reads(options_.subject.java_subject, "the subject");
    guard.reads_files_named_in(options_.subject.command, "part of the subject");
    guard.reads_files_named_in(options_.subject.classpath, "on the class path");
    guard.writes(options_.write_known_failures, "--write-known-failures");
    guard.writes(options_.junit, "--junit");
    guard.writes(options_.json, "--json");
    guard.writes(options_.html, "--html");
    if (!options_.results.empty()) results_folder_.emplace(options_.results, corpus_, guard);
  }

  void start_subject() {
    const SubjectOptions& chosen = options_.subject;
    if (chosen.jdk) {
      auto jdk = std::make_unique<ServerSubject>(command_of(chosen));
      report_.subject = jdk->greet().runtime;
      subject_ = std::move(jdk);
    } else {
      report_.subject = chosen.is_builtin() ? "juc" : chosen.command + chosen.java_subject;
      subject_ = subject_of(chosen);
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
                        one.varies = new_list_ && fails_in_other_ways(*one.result);
                        failures += one.result->fails_run();
                        progress.advance(failures > 0 ? fmt::format("({} failed)", failures.load())
                                                      : "");
                        return !options_.fail_fast || failures == 0;
                      }});
    }
    run_jobs(jobs,
             parallelism(options_.jobs, options_.subject.runs_on_java() ? kTimedJvmsPerCore
                                                                        : kTimedProbesPerCore));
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
    result.rerun = corpus_.command_for("check" + arguments_for(options_.subject), entry.id);
    const RunOptions how{.time_limit = Seconds(options_.subject.timeout_seconds),
                         .trace = !options_.html.empty()};
    const auto start = std::chrono::steady_clock::now();
    result.answer =
        on_binary ? run_documented(entry.id, how.time_limit) : subject_->run(entry.scenario, how);
    result.seconds = seconds_since(start);
    judge(result);
    allow_for_lacks(result);
    known_.apply(result);
    return result;
  }

  // A list that pinned one way of failing would make a racy subject's run flake.
  bool fails_in_other_ways(const Result& first) const {
    constexpr int kFurtherRuns = 4;
    const Seconds limit(options_.subject.timeout_seconds);
    if (first.status != Status::failed || !corpus_.has(first.id) || first.seconds >= limit.count())
      return false;
    for (int run = 0; run < kFurtherRuns; ++run) {
      Result again{.scenario = first.scenario, .java = first.java};
      again.answer = subject_->run(*first.scenario, {.time_limit = limit, .jitter = run});
      judge(again);
      if (again.answer.kind != Answer::Kind::void_run && symptoms_of(again) != symptoms_of(first))
        return true;
    }
    return false;
  }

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
    for (Case& one : cases_) {
      if (one.on_binary) continue;  // a probe binary has no excuse
      new_list_->record(*one.result, one.varies);
      new_list_->apply(*one.result);
    }
    new_list_->save(corpus_);
    print_out(fmt::format("{} lists {}\n\n", printable(options_.write_known_failures),
                          counted(new_list_->size(), "known failure")));
  }

  const CheckOptions& options_;
  const Corpus corpus_;
  KnownFailures known_;
  std::optional<KnownFailures> new_list_;
  std::optional<ResultsFolder> results_folder_;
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
