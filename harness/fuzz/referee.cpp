#include "harness/fuzz/referee.hpp"

#include <fmt/format.h>

namespace poolprobe::fuzz {
namespace {

// A subject that varies suggests a race, of which the JDK may seldom show the other side.
constexpr int kRaceEffort = 10;

// Reruns of a probe that hangs cost a whole time limit each.
constexpr int kMostBrokenRuns = 2;

// Every other rerun has random pauses: they open some windows, and close others.
RunOptions rerun_options(int run, Seconds limit) {
  RunOptions options{.time_limit = limit};
  if (run % 2 == 1) options.jitter = run;
  return options;
}

// Empty if the two runs of the JDK are alike.
std::string variation(const Scenario& scenario, const Answer& first, const Answer& later) {
  if (first.kind != later.kind) return "only some runs end: " + first.reason + later.reason;
  if (!first.observed()) return "";
  const auto difference = first_difference(scenario, first.observations, later.observations);
  if (!difference) return "";
  const auto [one, other] = shown_values(*difference);
  return fmt::format("{} is {} or {}", difference->field, one, other);
}

bool is_late(const Answer& answer, Ruling& ruling) {
  if (answer.kind != Answer::Kind::void_run) return false;
  ruling.verdict = Verdict::late;
  ruling.remark = answer.reason;
  return true;
}

}  // namespace

Result compared(const Scenario& scenario, const Answer& java, const Answer& ours) {
  Result result{.title = scenario.title, .scenario = &scenario, .answer = ours};
  result.java.observations = java.observations;
  judge(result);
  return result;
}

Ruling Referee::rule(const Scenario& scenario, const Effort& effort) const {
  Ruling ruling{.java = jdk_.run(scenario, {.time_limit = effort.time_limit})};
  if (is_late(ruling.java, ruling)) return ruling;
  if (!ruling.java.observed() && !ruling.java.deliberate.empty()) {
    ruling.verdict = Verdict::deliberate;
    ruling.remark = ruling.java.deliberate;
    return ruling;
  }
  if (!ruling.java.observed()) {
    const int runs = ruling.java.kind == Answer::Kind::broke ? 1 : effort.java_runs;
    if (jdk_repeats_itself(scenario, runs, effort.time_limit, ruling))
      ruling.verdict = Verdict::jdk_fails;
    return ruling;
  }
  Status status = Status::passed;
  for (int run = 0; run < effort.our_tries && status != Status::failed; ++run) {
    ruling.ours = subject_.run(scenario, rerun_options(run, effort.time_limit));
    if (is_late(ruling.ours, ruling)) return ruling;
    ruling.our_runs = run + 1;
    status = compared(scenario, ruling.java, ruling.ours).status;
  }
  if (status == Status::partial) ruling.verdict = Verdict::partial;
  if (status == Status::unsupported) ruling.verdict = Verdict::unsupported;
  if (status != Status::failed) return ruling;

  if (!ruling.java.deliberate.empty()) {
    ruling.verdict = Verdict::deliberate;
    ruling.remark = ruling.java.deliberate;
  } else if (jdk_repeats_itself(scenario, effort.java_runs, effort.time_limit, ruling)) {
    rerun_subject(scenario, effort, ruling);
    if (ruling.verdict == Verdict::subject_varies) {
      jdk_repeats_itself(scenario, kRaceEffort * effort.java_runs, effort.time_limit, ruling);
    }
  }
  return ruling;
}

bool Referee::jdk_repeats_itself(const Scenario& scenario, int runs, Seconds limit,
                                 Ruling& ruling) const {
  while (ruling.java_runs < runs) {
    const Answer again = jdk_.run(scenario, rerun_options(ruling.java_runs++, limit));
    ruling.remark = variation(scenario, ruling.java, again);
    if (!ruling.remark.empty()) {
      ruling.verdict = Verdict::jdk_varies;
      return false;
    }
  }
  return true;
}

void Referee::rerun_subject(const Scenario& scenario, const Effort& effort, Ruling& ruling) const {
  ruling.our_failures = 1;
  int broken_runs = ruling.ours.kind == Answer::Kind::broke ? 1 : 0;
  for (int run = 0; run < effort.our_runs && broken_runs < kMostBrokenRuns; ++run) {
    const Answer again =
        subject_.run(scenario, rerun_options(ruling.our_runs++, effort.time_limit));
    if (again.kind == Answer::Kind::broke) ++broken_runs;
    if (compared(scenario, ruling.java, again).status == Status::failed) ++ruling.our_failures;
  }
  ruling.verdict =
      ruling.our_failures == ruling.our_runs ? Verdict::differs : Verdict::subject_varies;
}

}  // namespace poolprobe::fuzz
