#include "tools/explorer/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "harness/errors.hpp"
#include "harness/subjects/jdk.hpp"
#include "harness/subjects/subject.hpp"
#include "harness/suite/expected.hpp"
#include "harness/suite/steps.hpp"
#include "harness/system/layout.hpp"
#include "harness/system/terminal.hpp"
#include "harness/system/text.hpp"
#include "tools/explorer/search.hpp"

namespace poolprobe::explorer {
namespace {

namespace fs = std::filesystem;

enum class Verdict { kPassed, kFailed, kInconclusive };

std::vector<fs::path> files_under(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  for (const fs::path path : paths) {
    if (!fs::is_directory(path)) {
      const fs::path bundled = layout().scenarios / (path.string() + ".json");
      files.push_back(!fs::exists(path) && fs::exists(bundled) ? bundled : path);
      continue;
    }
    const auto first = std::ssize(files);
    for (const auto& entry : fs::recursive_directory_iterator(path)) {
      if (entry.path().extension() == ".json") files.push_back(entry.path());
    }
    if (first == std::ssize(files)) throw InputError(path.string() + ": holds no scenario");
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

// For a bundled scenario, or any if the user has named a tree of expected files.
std::optional<Json> expected_observations(const fs::path& file, const std::string& expected_tree) {
  const fs::path topic = fs::canonical(file).parent_path();
  const bool is_bundled = fs::equivalent(topic.parent_path(), layout().scenarios);
  if (!is_bundled && expected_tree.empty()) return std::nullopt;
  const std::string id = (topic.filename() / file.stem()).string();
  const Corpus corpus({.patterns = {id},
                       .scenarios = is_bundled ? "" : topic.parent_path().string(),
                       .expected = expected_tree});
  return std::make_optional(
      load_expected(corpus, *std::ranges::find(corpus.entries(), id, &Entry::id)).observations);
}

class Exploration {
 public:
  Exploration(fs::path file, const ExploreOptions& options, Subject* jdk)
      : file_(std::move(file)), options_(options), jdk_(jdk) {}

  std::uint64_t schedules() const { return search_.schedules(); }

  Verdict run() {
    const auto start = std::chrono::steady_clock::now();
    options_.replay.empty() ? search() : replay();
    if (!search_.violation() && jdk_ != nullptr) compare_with_jdk();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    judge();

    const char* label = verdict_ == Verdict::kFailed   ? "FAIL"
                        : verdict_ == Verdict::kPassed ? "ok"
                                                       : "INCONCLUSIVE";
    std::string text = fmt::format("{} {}: {}\n  {} schedules in {:.1f} s, {}; outcomes: {}\n",
                                   label, file_.string(), scenario_.title, schedules(),
                                   took.count(), coverage_, search_.outcomes().size());
    if (!options_.brief || (verdict_ != Verdict::kPassed && !scenario_.has_race)) {
      for (const auto& [observations, outcome] : search_.outcomes()) {
        text += fmt::format("  {:>8}  {}\n", outcome.schedules, observations.dump());
      }
    }
    print_out(printable_lines(text + findings_));
    return verdict_;
  }

 private:
  // A schedule costs about the square of its steps, since threads come with them.
  std::uint64_t affordable(std::uint64_t schedules) const {
    constexpr std::uint64_t kUsualSteps = 20;
    if (!scenario_.is_unrolled()) return schedules;
    std::uint64_t steps = 0;
    for_each_step(scenario_, [&steps](const Json& step) {
      steps += step.contains("tasks") ? step["tasks"].size() : 1;
    });
    const std::uint64_t cost = std::max(steps, kUsualSteps);
    return std::min(schedules, 1 + schedules / cost * kUsualSteps * kUsualSteps / cost);
  }

  void search() {
    search_up_to(options_.preemptions);
    if (is_complete_) return;
    const std::uint64_t schedules = affordable(options_.random_schedules);
    RandomPriorities random(options_.seed, schedules);
    search_.run(random, schedules);
  }

  // False if it ran out of schedules, or into a violation.
  bool search_up_to(int bound) {
    Exhaustive exhaustive(bound);
    const bool finished = search_.run(exhaustive, affordable(options_.most_schedules));
    is_complete_ = finished && !exhaustive.bound_mattered();
    if (finished) {
      coverage_ = is_complete_ ? "complete" : fmt::format("exhaustive to {} preemptions", bound);
    }
    return finished;
  }

  void replay() {
    Replay replay(options_.replay);
    search_.run(replay, 1);
    if (!replay.fitted()) {
      throw InputError(file_.string() + ": the token is from another scenario or another build");
    }
    coverage_ = "replayed";
    if (!search_.violation()) findings_ += search_.trace_of(options_.replay);
  }

  void compare_with_jdk() {
    std::map<Json, int> java;
    for (std::uint32_t run = 0; run < options_.jdk_runs; ++run) {
      const Answer answer = jdk_->run(scenario_, {.jitter = run});
      if (answer.kind != Answer::Kind::observed) {
        throw InputError(file_.string() + ": on the JDK: " + answer.reason);
      }
      ++java[answer.observations];
    }
    const auto is_missing = [this](auto& entry) {
      return !search_.outcomes().contains(entry.first);
    };
    int bound = options_.preemptions;
    while (std::ranges::any_of(java, is_missing) && !is_complete_ && search_up_to(++bound)) {
    }
    findings_ +=
        fmt::format("  JDK: {} runs; outcomes: {}, of which not among ours: {}\n",
                    options_.jdk_runs, java.size(), std::ranges::count_if(java, is_missing));
    for (const auto& entry : java) {
      if (!is_missing(entry)) continue;
      findings_ += fmt::format("  {:>8}  {}\n", entry.second, entry.first.dump());
      verdict_ = is_complete_ ? Verdict::kFailed : Verdict::kInconclusive;
    }
  }

  void judge() {
    if (const auto& violation = search_.violation()) {
      if (violation->is_scenario_mistake) {
        throw InputError(file_.string() + ": " + violation->rule + '\n' +
                         story_of(violation->token));
      }
      return fail(violation->rule, violation->token);
    }
    if (scenario_.has_race) return;
    const std::optional<Json> expected = expected_observations(file_, options_.expected);
    const Json& usual = std::ranges::max_element(search_.outcomes(), {}, [](auto& entry) {
                          return entry.second.schedules;
                        })->first;
    for (const auto& [observations, outcome] : search_.outcomes()) {
      if (observations == expected.value_or(usual)) continue;
      return fail(expected ? "a schedule differs from the JDK's " + expected->dump()
                           : "a scenario without a race must have one outcome",
                  outcome.first_token);
    }
  }

  void fail(const std::string& reason, const std::string& token) {
    verdict_ = Verdict::kFailed;
    findings_ += "  " + reason + '\n' + story_of(token);
  }

  std::string story_of(const std::string& token) const {
    return fmt::format("{}  replay: {} explore {} --replay {}\n", search_.trace_of(token),
                       own_name(), shell_quoted(file_.string()), token);
  }

  const fs::path file_;
  const ExploreOptions& options_;
  Subject* const jdk_;
  const Scenario scenario_ = load_scenario(file_);
  Search search_{scenario_};
  bool is_complete_ = false;
  std::string coverage_ = "cut short";
  Verdict verdict_ = Verdict::kPassed;
  std::string findings_;
};

}  // namespace

int explore(const ExploreOptions& options) {
  const std::vector<fs::path> files = files_under(options.paths);
  std::optional<ServerSubject> jdk;
  if (options.jdk) jdk.emplace(java_runner(jdk_to_run(options.java_home)));

  const auto start = std::chrono::steady_clock::now();
  std::map<Verdict, int> verdicts;
  std::uint64_t schedules = 0;
  for (const fs::path& file : files) {
    Exploration exploration(file, options, jdk ? &*jdk : nullptr);
    ++verdicts[exploration.run()];
    schedules += exploration.schedules();
  }
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  const int inconclusive = verdicts[Verdict::kInconclusive];
  print_out(fmt::format("{} schedules, {:.0f} a second\n{} passed, {} failed{}\n", schedules,
                        static_cast<double>(schedules) / took.count(), verdicts[Verdict::kPassed],
                        verdicts[Verdict::kFailed],
                        inconclusive > 0 ? fmt::format(", {} inconclusive", inconclusive) : ""));
  return verdicts[Verdict::kFailed] > 0 ? kExitDiffered : kExitAgreed;
}

}  // namespace poolprobe::explorer
