#include "harness/fuzz/command.hpp"

#include <fmt/format.h>

#include <map>
#include <ranges>

#include "harness/errors.hpp"
#include "harness/fuzz/generator.hpp"
#include "harness/fuzz/shrink.hpp"
#include "harness/subjects/jdk.hpp"
#include "harness/suite/schedule.hpp"
#include "harness/system/files.hpp"
#include "harness/system/layout.hpp"
#include "harness/system/terminal.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace fuzz {
namespace {

constexpr std::uint64_t kBatch = 4096;  // keeps memory flat, whatever the count

// Slower scenarios are rerun less often.
Effort proof_for(Shape shape, Seconds time_limit) {
  if (shape == Shape::timed) return {.java_runs = 10, .our_runs = 4, .time_limit = time_limit};
  return {.java_runs = shape == Shape::wide ? 100 : 300, .our_runs = 20, .time_limit = time_limit};
}

class Campaign {
 public:
  explicit Campaign(const FuzzOptions& options)
      : options_(options),
        jdk_(java_runner(options.subject.java_home)),
        subject_(options.subject.is_builtin() ? std::make_unique<ServerSubject>(builtin_probe())
                                              : subject_of(options.subject)) {
    const Answer greeting = jdk_.greet();
    if (greeting.java_feature != kReferenceJava) {
      throw SetupError(fmt::format("the reference must be a JDK {}, and this is {}", kReferenceJava,
                                   greeting.runtime));
    }
  }

  int run() {
    const auto start = std::chrono::steady_clock::now();
    search();
    const Seconds elapsed = std::chrono::steady_clock::now() - start;
    for (const auto& [number, why] : set_aside_) {
      print_out(fmt::format("set aside: scenario {}: {}\n", number, printable(why)));
    }
    if (!findings_.empty()) report(findings_.begin()->first, findings_.begin()->second);
    print_commonest_lacks();
    print_out(summary(elapsed));
    if (!findings_.empty()) return kExitDiffered;
    if (tally_[Verdict::agreed] + tally_[Verdict::partial] > 0) return kExitAgreed;
    throw SetupError("nothing was compared");
  }

 private:
  Shape shape(std::uint64_t number) const { return shape_of(kShapes.at(options_.shape), number); }
  Effort proof(std::uint64_t number) const {
    return proof_for(shape(number), Seconds(options_.subject.timeout_seconds));
  }

  void search() {
    Progress progress("fuzzing", options_.count);
    for (std::uint64_t done = 0; done < options_.count && findings_.empty(); done += kBatch) {
      std::vector<Job> jobs;
      for (std::uint64_t i = done; i < std::min(done + kBatch, options_.count); ++i) {
        const std::uint64_t number = options_.first + i;
        jobs.push_back({shape(number) == Shape::timed,
                        [this, &progress, number] { return try_one(number, progress); }});
      }
      // A timed scenario spends half of its time on the JDK.
      run_jobs(jobs, parallelism(options_.jobs, 2 * kTimedJvmsPerCore));
    }
  }

  bool try_one(std::uint64_t number, Progress& progress) {
    Scenario scenario = generate(options_.seed, number, shape(number));
    Ruling ruling = referee_.rule(scenario, proof(number));
    if (ruling.verdict == Verdict::jdk_fails) {
      throw SetupError(fmt::format("the JDK cannot run scenario {}: {}\n{}To see it: {} --print",
                                   number, ruling.java.reason, ruling.java.stderr_text,
                                   rerun(number)));
    }
    const std::scoped_lock lock(mutex_);
    ++tally_[ruling.verdict];
    if (ruling.verdict == Verdict::jdk_varies)
      set_aside_[number] = "the JDK has more than one answer: " + ruling.remark;
    if (ruling.verdict == Verdict::deliberate || ruling.verdict == Verdict::late)
      set_aside_[number] = ruling.remark;
    if (ruling.verdict == Verdict::unsupported && !ruling.ours.reason.empty())
      ++lacks_[ruling.ours.reason];
    if (ruling.is_finding()) findings_[number] = {std::move(scenario), std::move(ruling)};
    progress.advance(fmt::format("({} set aside)", set_aside_.size()));
    return findings_.empty();
  }

  void report(std::uint64_t number, const Finding& found) const {
    print_out(fmt::format("{} scenario {} of seed {}; shrinking it\n",
                          coloured(Colour::red, "DIFFERS"), number, options_.seed));
    // Shrinking a rare difference takes minutes, and the run may be stopped before it ends.
    if (found.ruling.verdict == Verdict::subject_varies) {
      Result seen = compared(found.scenario, found.ruling.java, found.ruling.ours);
      seen.rerun = rerun(number);
      print_out(explanation_text(seen, "  "));
    }
    const auto [scenario, ruling] = shrink(found, referee_, proof(number));
    const std::string text = fixture_text(scenario);
    const std::filesystem::path file = place_for(text, number);
    // Read back, so that the report gives the lines of the file.
    const Scenario saved = parse_scenario(text, file.string());
    Result result = compared(saved, ruling.java, ruling.ours);
    result.rerun = rerun(number);
    print_out(text + explanation_text(result, "  "));
    print_out(fmt::format(
        "  runs     the JDK gave one answer in {}; the subject differed in {} of {}{}\n",
        counted(ruling.java_runs, "run"), ruling.our_failures, ruling.our_runs,
        ruling.verdict == Verdict::subject_varies ? ", so it alone varies" : ""));
    write_atomically(file, text);
    print_out(fmt::format("  fixture  {} ({})\n", printable(file.string()),
                          counted(saved.typed()["steps"].size(), "step")));
  }

  void print_commonest_lacks() const {
    constexpr std::size_t kShown = 5;
    std::multimap<std::size_t, std::string, std::greater<>> by_count;
    for (const auto& [reason, count] : lacks_) by_count.emplace(count, reason);
    for (const auto& [count, reason] : by_count | std::views::take(kShown))
      print_out(fmt::format("{} unsupported: {}\n", count, printable(reason)));
  }

  // An earlier finding of that number may have been edited, or be another pool's.
  std::filesystem::path place_for(const std::string& text, std::uint64_t number) const {
    for (int copy = 1;; ++copy) {
      auto file = std::filesystem::path(options_.out) /
                  fmt::format("fuzz/seed_{}_{}{}.json", options_.seed, number,
                              copy > 1 ? fmt::format("_{}", copy) : "");
      if (!std::filesystem::exists(file) || read_text(file) == text) return file;
    }
  }

  std::string rerun(std::uint64_t number) const {
    return fmt::format("{} fuzz --seed {} --first {} --count 1{}{}", own_name(), options_.seed,
                       number, options_.shape == "mixed" ? "" : " --shape " + options_.shape,
                       arguments_for(options_.subject));
  }

  std::string summary(Seconds elapsed) {
    std::size_t total = 0;
    for (const auto& [verdict, count] : tally_) total += count;
    std::string text = fmt::format(
        "{} in {:.1f} s ({:.0f} a second): {} agreed, ", counted(total, "scenario"),
        elapsed.count(), static_cast<double>(total) / elapsed.count(), tally_[Verdict::agreed]);
    if (tally_[Verdict::partial] + tally_[Verdict::unsupported] > 0) {
      text += fmt::format("{} partial, {} unsupported, ", tally_[Verdict::partial],
                          tally_[Verdict::unsupported]);
    }
    return text + fmt::format("{} set aside, {} differed\n", set_aside_.size(), findings_.size());
  }

  const FuzzOptions& options_;
  ServerSubject jdk_;
  const std::unique_ptr<Subject> subject_;
  const Referee referee_{jdk_, *subject_};

  std::mutex mutex_;  // guards the rest during the search
  std::map<Verdict, std::size_t> tally_;
  std::map<std::string, std::size_t> lacks_;
  std::map<std::uint64_t, std::string> set_aside_;
  std::map<std::uint64_t, Finding> findings_;
};

}  // namespace
}  // namespace fuzz

int fuzz_command(const FuzzOptions& options) {
  if (!options.print) return fuzz::Campaign(options).run();
  for (std::uint64_t i = 0; i < options.count; ++i) {
    print_out(
        fixture_text(fuzz::generate(options.seed, options.first + i, kShapes.at(options.shape))));
  }
  return kExitAgreed;
}

}  // namespace poolprobe
