#include "harness/suite/corpus.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "harness/errors.hpp"
#include "harness/system/layout.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

namespace fs = std::filesystem;

// Every JSON file at any depth, so that a misplaced one is reported and not skipped.
std::set<std::string> ids_under(const fs::path& root) {
  std::set<std::string> ids;
  if (!fs::exists(root)) return ids;
  fs::recursive_directory_iterator walk(root, fs::directory_options::follow_directory_symlink);
  for (const fs::directory_entry& file : walk) {
    if (file.path().filename().string().starts_with('.')) {
      walk.disable_recursion_pending();
    } else if (file.path().extension() == ".json") {
      ids.insert(file.path().lexically_relative(root).replace_extension());
    }
  }
  return ids;
}

// An id, a topic or a glob selects just what it names. Anything else is looked for inside ids.
std::set<std::string> ids_matching(const std::string& pattern, const std::set<std::string>& ids) {
  if (ids.contains(pattern)) return {pattern};
  std::set<std::string> named, containing;
  for (const std::string& id : ids) {
    if (pattern == topic_of(id) || fnmatch(pattern.c_str(), id.c_str(), 0) == 0) named.insert(id);
    if (!pattern.empty() && id.find(pattern) != std::string::npos) containing.insert(id);
  }
  return named.empty() ? containing : named;
}

std::string folder_option(const char* name, const std::string& folder) {
  return folder.empty() ? "" : fmt::format(" {} {}", name, shell_quoted(folder));
}

}  // namespace

Corpus::Corpus(CorpusOptions options)
    : options_(std::move(options)),
      scenarios_(options_.scenarios.empty() ? layout().scenarios : fs::path(options_.scenarios)),
      expected_(options_.expected.empty() ? layout().expected : fs::path(options_.expected)) {
  if (!fs::is_directory(scenarios_)) {
    throw SetupError(scenarios_.string() + " is not a folder; name one with --scenarios DIR");
  }
  std::error_code absent;
  if (fs::equivalent(scenarios_, expected_, absent)) {
    throw SetupError(fmt::format(
        "{} holds the scenarios, and expected files have the same names; give --expected a folder "
        "of its own",
        expected_.string()));
  }
  ids_ = ids_under(scenarios_);
  std::set<std::string> known = ids_;
  if (is_bundled() || !options_.expected.empty()) known.merge(ids_under(expected_));

  const std::string advice = fmt::format("run `{} list{}` to see what there is", own_name(),
                                         folder_option("--scenarios", options_.scenarios));
  std::set<std::string> chosen;
  if (options_.patterns.empty()) chosen = known;
  for (const std::string& pattern : options_.patterns) {
    std::set<std::string> matches = ids_matching(pattern, known);
    if (matches.empty()) {
      const char* hint = pattern.ends_with(".json") ? " (give an id, TOPIC/NAME, not a file)" : "";
      throw SetupError(fmt::format("no scenario matches '{}'{}; {}", pattern, hint, advice));
    }
    chosen.merge(matches);
  }
  for (const std::string& id : chosen) {
    if (!has(id)) {
      orphan_ids_.push_back(id);
    } else if (Entry entry = load(id); options_.basis.empty() || !entry.problem.empty() ||
                                       entry.scenario.basis == options_.basis) {
      entries_.push_back(std::move(entry));
    }
  }
  if (ids_.empty()) {
    throw SetupError(fmt::format("no scenarios: add one as {}, then run `{}`",
                                 scenario_file("TOPIC/NAME").string(), command_for("capture", "")));
  }
  if (entries_.empty() && orphan_ids_.empty()) {
    throw SetupError(fmt::format("no chosen scenario has basis {}; {}", options_.basis, advice));
  }
}

Entry Corpus::load(const std::string& id) const {
  const std::string file = scenario_file(id);
  if (std::count(id.begin(), id.end(), '/') != 1) {
    return {.id = id,
            .problem = fmt::format("{}: a scenario belongs in a topic's folder: move it to {}",
                                   file, scenario_file("TOPIC/NAME").string())};
  }
  try {
    Scenario scenario = load_scenario(file);
    if (!scenario.has_race) return {.id = id, .scenario = std::move(scenario)};
    return {.id = id,
            .problem = fmt::format("{}: a race has no single expected answer; run `{} explore {}`",
                                   file, own_name(), shell_quoted(file))};
  } catch (const InputError& error) {
    return {.id = id, .problem = error.what()};
  }
}

std::vector<Entry> Corpus::orphans() const {
  if (options_.expected.empty() && !is_bundled()) {
    std::string message = "--scenarios needs --expected DIR, the folder for what the JDK observed";
    for (const Entry& entry : entries_) {
      if (!entry.problem.empty()) message += "\n" + entry.problem;
    }
    throw SetupError(message);
  }
  std::vector<Entry> orphans;
  for (const std::string& id : orphan_ids_) {
    const std::string file = expected_file(id);
    orphans.push_back({.id = id,
                       .problem = fmt::format("{} is orphaned: restore {}, or run `rm -- {}`", file,
                                              scenario_file(id).string(), shell_quoted(file))});
  }
  return orphans;
}

void Corpus::guard_scenarios(FileGuard& guard) const {
  for (const std::string& id : ids_) guard.reads(scenario_file(id), "the scenario " + id);
}

void Corpus::guard_expected_files(FileGuard& guard) const {
  for (const std::string& id : ids_) guard.reads(expected_file(id), "the expected file of " + id);
  for (const std::string& id : orphan_ids_) guard.reads(expected_file(id), "an expected file");
}

bool Corpus::is_bundled() const {
  std::error_code absent;
  return fs::equivalent(scenarios_, layout().scenarios, absent);
}

fs::path Corpus::scenario_file(const std::string& id) const { return scenarios_ / (id + ".json"); }

fs::path Corpus::expected_file(const std::string& id) const { return expected_ / (id + ".json"); }

std::string Corpus::command_for(const std::string& subcommand, const std::string& id) const {
  return fmt::format("{} {}{}{}{}{}", own_name(), subcommand,
                     folder_option("--scenarios", options_.scenarios),
                     folder_option("--expected", options_.expected),
                     id.starts_with('-') ? " --" : "", id.empty() ? "" : " " + shell_quoted(id));
}

}  // namespace poolprobe
