#include "tools/load/command.hpp"

#include <fmt/format.h>

#include "harness/errors.hpp"
#include "harness/subjects/jdk.hpp"
#include "harness/system/file_guard.hpp"
#include "harness/system/files.hpp"
#include "harness/system/terminal.hpp"
#include "model/document.hpp"
#include "model/language.hpp"
#include "tools/load/reports/findings.hpp"
#include "tools/load/reports/words.hpp"
#include "tools/load/sweep.hpp"

namespace poolprobe::load {
namespace {

void guard_files(const LoadOptions& options) {
  FileGuard guard;
  guard.reads(options.file, "the load file");
  guard.writes(options.json, "--json");
  guard.writes(options.html, "--html");
}

void play_trials(Study& study) {
  const std::size_t count = study.trials.size();
  for (std::size_t i = 0; i < count; ++i) {
    Trial& trial = study.trials[i];
    Progress progress(count == 1 ? "playing" : fmt::format("setting {} of {}:", i + 1, count), 100);
    trial.result = play_on_juc(trial.load, study.seed, [&progress] { progress.advance(); });
  }
  study.chosen_index = best_of(study.trials);
}

void play_chosen_on_jdk(Study& study, const Command& player) {
  const Trial& trial = study.chosen();
  if (trial.result.stop != Result::kNone) {
    return print_error("poolprobe: a load that runs away is not played on the JDK");
  }
  check_fit_for_jdk(trial.load);
  print_error(fmt::format("poolprobe: the JDK plays in real time, which takes {}",
                          time_text(in_units(trial.result.all.gauges.length, kSecond))));
  Progress progress("on the JDK", 100);
  study.jdk = play_on_jdk(player, trial.load, study.seed, [&progress] { progress.advance(); });
}

int status_of(const Study& study) {
  const Result& result = study.chosen().result;
  const bool differs = study.jdk && !agree(result, study.jdk->result);
  return result.stop != Result::kNone || differs ? kExitDiffered : kExitAgreed;
}

}  // namespace

int load_command(const LoadOptions& options) {
  if (options.schema) {
    print_out(load_schema_text());
    return kExitAgreed;
  }
  guard_files(options);
  Study study = plan_study(model::read_up_to(options.file, model::kMaxScenarioMib), options.file,
                           options.varied);
  study.seed = options.seed;
  // First, so that a missing JDK is not found out after a long run.
  const Command player = options.jdk ? java_load_player(jdk_to_run(options.java_home)) : Command();
  play_trials(study);
  if (options.jdk) play_chosen_on_jdk(study, player);
  print_out(terminal_report(study));
  if (!options.json.empty()) write_atomically(options.json, json_report(study));
  if (!options.html.empty()) write_atomically(options.html, html_report(study));
  return status_of(study);
}

}  // namespace poolprobe::load
