// poolprobe capture: the only writer of expected files.
#include <fmt/format.h>

#include <random>

#include "harness/commands/commands.hpp"
#include "harness/errors.hpp"
#include "harness/reports/report.hpp"
#include "harness/subjects/jdk.hpp"
#include "harness/subjects/subject.hpp"
#include "harness/suite/schedule.hpp"
#include "harness/suite/steps.hpp"
#include "harness/system/layout.hpp"
#include "harness/system/terminal.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

// Drops from `agreed` each field of each frame that `trace` does not share.
void keep_agreed_fields(Json& agreed, const Json& trace) {
  for (std::size_t i = 0; i < agreed.size(); ++i) {
    const Json other = i < trace.size() ? trace[i] : Json::object();
    std::erase_if(agreed[i].get_ref<Json::object_t&>(), [&other](const auto& field) {
      return !other.contains(field.first) || other[field.first] != field.second;
    });
  }
}

std::string disagreement(const Difference& difference, int run) {
  const auto [first, later] = shown_values(difference);
  return fmt::format("refused: the JDK's runs disagree on {}{}\nrun 1: {}\nrun {}: {}",
                     difference.field, difference.step ? " (" + difference.step->path + ")" : "",
                     first, run, later);
}

class Capture {
 public:
  Capture(const CaptureOptions& options, const Corpus& corpus)
      : options_(options), corpus_(corpus), jdk_(java_runner(options.subject.java_home)) {
    const Answer greeting = jdk_.greet();
    if (greeting.java_feature != kReferenceJava) {
      throw SetupError(fmt::format(
          "expected files come from JDK {0} only, and this is Java {1}: {2}\nPass --java-home with "
          "a JDK {0}, or compare this one with `{3} check --jdk --java-home DIR`",
          kReferenceJava, greeting.java_feature, greeting.runtime, own_name()));
    }
    runtime_ = greeting.runtime;
  }

  const std::string& runtime() const { return runtime_; }

  // Returns whether it wrote the file.
  bool capture(const Entry& entry, Result& result) {
    if (!entry.problem.empty()) return false;
    result.rerun = corpus_.command_for(options_.verify ? "capture --verify" : "capture", entry.id);
    try {
      if (!options_.verify) require_replaceable(corpus_.expected_file(entry.id));
    } catch (const InputError& error) {
      result.reason = error.what();
      return false;
    }
    if (!observe_repeatedly(entry.scenario, result)) return false;
    try {
      result.java = load_expected(corpus_, entry);
      judge(result);
    } catch (const InputError& error) {
      result.status = Status::failed;
      result.reason = error.what();
    }
    if (options_.verify || result.status == Status::passed) return false;
    save_expected(corpus_.expected_file(entry.id),
                  {entry.scenario.hash, runtime_, result.answer.observations, result.answer.trace});
    result.status = Status::passed;
    return true;
  }

 private:
  // Leaves in `result` the answer on which all runs agreed, or else the refusal.
  bool observe_repeatedly(const Scenario& scenario, Result& result) {
    // Fresh seeds each time, so that every capture looks at other interleavings.
    const std::uint32_t first_seed = std::random_device()() >> 2;
    int void_runs = 0;
    for (int run = 1; run <= options_.runs; ++run) {
      Answer answer = jdk_.run(scenario, {.time_limit = Seconds(options_.subject.timeout_seconds),
                                          .trace = true,
                                          .jitter = first_seed + run});
      void_runs += answer.void_runs;
      const bool refused = refuse(scenario, answer, run, result);
      if (run == 1 || refused)
        result.answer = std::move(answer);
      else
        keep_agreed_fields(result.answer.trace, answer.trace);
      result.answer.void_runs = void_runs;
      if (refused) return false;
    }
    return true;
  }

  static bool refuse(const Scenario& scenario, const Answer& answer, int run, Result& result) {
    if (!answer.observed()) {
      result.status = answer.kind == Answer::Kind::broke ? Status::failed : Status::invalid;
      result.reason = answer.reason;
    } else if (!answer.deliberate.empty()) {
      result.status = Status::invalid;
      result.reason = "refused: it observes a deliberate difference: " + answer.deliberate;
    } else if (run > 1) {
      const auto difference =
          first_difference(scenario, result.answer.observations, answer.observations);
      if (!difference) return false;
      result.status = Status::failed;
      result.reason = disagreement(*difference, run);
    }
    return !result.reason.empty();
  }

  const CaptureOptions& options_;
  const Corpus& corpus_;
  ServerSubject jdk_;
  std::string runtime_;
};

void require_writable_tree(const CaptureOptions& options) {
  if (options.verify || !layout().installed) return;
  std::error_code absent;
  if (options.corpus.expected.empty() ||
      std::filesystem::equivalent(options.corpus.expected, layout().expected, absent)) {
    throw SetupError(
        "capture does not write to the installed corpus; name your own folders with --scenarios "
        "DIR --expected DIR, or use --verify");
  }
}

}  // namespace

int capture_command(const CaptureOptions& options) {
  require_writable_tree(options);
  const Corpus corpus(options.corpus);
  const std::vector<Entry> orphans = corpus.orphans();
  if (!options.verify) {
    FileGuard guard;
    corpus.guard_scenarios(guard);
    for (const Entry& entry : corpus.entries())
      guard.writes(corpus.expected_file(entry.id), "capture of " + entry.id);
  }
  Capture capture(options, corpus);

  Report report;
  for (const Entry& entry : corpus.entries()) report.results.push_back(result_for(entry));
  std::mutex mutex;
  std::set<std::string> written;
  {
    Progress progress(options.verify ? "verifying" : "capturing", report.results.size());
    std::vector<Job> jobs;
    for (const Entry& entry : corpus.entries()) {
      jobs.push_back({is_timed(entry.scenario), [&, &result = report.results[jobs.size()]] {
                        if (capture.capture(entry, result)) {
                          const std::scoped_lock lock(mutex);
                          written.insert(corpus.expected_file(entry.id));
                        }
                        result.compared = true;
                        progress.advance();
                        return true;
                      }});
    }
    run_jobs(jobs, parallelism(options.jobs, kTimedJvmsPerCore));
  }
  for (const Entry& orphan : orphans) report.results.push_back(result_for(orphan));

  for (const std::string& file : written) print_out("wrote " + printable(file) + "\n");
  for (const Result& result : report.results) {
    if (result.fails_run()) print_out(terminal_case(result));
  }
  const Tally tally = score_of(report).total.all;
  print_out(fmt::format("{}, {} runs each: {} written, {}\n{}", printable(capture.runtime()),
                        options.runs, counted(written.size(), "file"), other_counts(report, tally),
                        terminal_verdict(tally)));
  return exit_status(report);
}

}  // namespace poolprobe
