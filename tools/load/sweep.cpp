#include "tools/load/sweep.hpp"

#include <fmt/format.h>

#include <set>
#include <sstream>
#include <tuple>

#include "harness/errors.hpp"
#include "harness/system/text.hpp"
#include "model/language.hpp"
#include "tools/load/reports/words.hpp"

namespace poolprobe::load {
namespace {

constexpr std::size_t kMostTrials = 1000;
constexpr std::string_view kSemaphorePrefix = "semaphores.";

using Settings = std::vector<LoadSetting>;

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(' ');
  return first == std::string::npos ? ""
                                    : text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

std::vector<std::string_view> variable_pool_keys() {
  std::vector<std::string_view> names = model::names_of(model::keys_of(model::kPoolType));
  for (const char* without_effect : {"note", "name", "as"}) std::erase(names, without_effect);
  return names;
}

// Without a value. A key of the pool hides a semaphore of the same name, unless that is prefixed.
LoadSetting setting_named(const std::string& name, const Load& load) {
  std::vector<std::string_view> known = variable_pool_keys();
  if (model::is_among(name, known)) return {LoadSetting::kPool, name};
  for (const Load::Semaphore& semaphore : load.semaphores) {
    if (name == semaphore.name || name == std::string(kSemaphorePrefix) + semaphore.name) {
      return {LoadSetting::kSemaphores, semaphore.name};
    }
    known.emplace_back(semaphore.name);
  }
  throw SetupError(fmt::format("--vary: {} is neither a key of the pool nor a semaphore{}",
                               model::quote(name), model::suggestion(name, known)));
}

// A word needs no quotes here.
Json value_from(const std::string& text) {
  Json value = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (value.is_boolean()) return value;
  return value.is_number() ? parse_json(text, "--vary") : Json(printable(text));
}

// One for each of its values.
Settings settings_in(const std::string& option, const Load& load) {
  const std::size_t equals = option.rfind('=');
  if (equals == std::string::npos) {
    throw SetupError("--vary needs a key and its values, such as core=8,12,16, not " +
                     model::quote(option));
  }
  LoadSetting setting = setting_named(trimmed(option.substr(0, equals)), load);
  Settings settings;
  std::istringstream values(option.substr(equals + 1) + ",");
  for (std::string value; std::getline(values, value, ',');) {
    if (trimmed(value).empty())
      throw SetupError("--vary " + model::quote(option) + " has an empty value");
    setting.value = value_from(trimmed(value));
    settings.push_back(setting);
  }
  return settings;
}

std::vector<Settings> extended(const std::vector<Settings>& combinations, const Settings& choices) {
  for (const LoadSetting& earlier : combinations.front()) {
    if (earlier.section != choices.front().section || earlier.key != choices.front().key) continue;
    throw SetupError("--vary names " + model::quote(earlier.key) +
                     " twice; list all its values in one");
  }
  if (combinations.size() * choices.size() > kMostTrials) {
    throw SetupError(
        fmt::format("--vary makes more than the limit of {} combinations", kMostTrials));
  }
  std::vector<Settings> longer;
  for (const Settings& combination : combinations) {
    for (const LoadSetting& choice : choices) longer.emplace_back(combination).push_back(choice);
  }
  return longer;
}

// In a grid of core and maximum sizes, some pairs make no pool. But a value that fits no
// combination at all is a mistake.
void require_each_value_used(const Study& study,
                             const std::vector<std::pair<Settings, std::string>>& refused) {
  std::set<std::pair<std::size_t, Json>> used;
  for (const Trial& trial : study.trials) {
    for (std::size_t i = 0; i < trial.settings.size(); ++i)
      used.emplace(i, trial.settings[i].value);
  }
  for (const auto& [settings, reason] : refused) {
    for (std::size_t i = 0; i < settings.size(); ++i) {
      if (!used.contains({i, settings[i].value})) throw InputError(reason);
    }
  }
}

// Threads weigh most, then permits, then the queue.
auto size_of(const Load& load) {
  std::int64_t permits = 0;
  for (const Load::Semaphore& semaphore : load.semaphores) permits += semaphore.permits;
  return std::tuple(load.pool.max, load.pool.core, permits,
                    load.pool.capacity.value_or(std::numeric_limits<int>::max()),
                    load.pool.keep_alive_ms);
}

}  // namespace

Study plan_study(const std::string& text, const std::string& origin,
                 const std::vector<std::string>& varied) {
  const Load as_typed = parse_load(text, origin);
  std::vector<Settings> combinations(1);
  for (const std::string& option : varied)
    combinations = extended(combinations, settings_in(option, as_typed));

  Study study;
  std::vector<std::pair<Settings, std::string>> refused;
  for (const Settings& settings : combinations) {
    try {
      study.trials.push_back({settings, parse_load(text, origin, settings)});
    } catch (const InputError& error) {
      study.left_out.push_back(
          fmt::format("{} (with --vary {})", error.what(), settings_text(settings)));
      refused.emplace_back(settings, study.left_out.back());
    }
  }
  require_each_value_used(study, refused);
  return study;
}

std::size_t best_of(const std::vector<Trial>& trials) {
  const auto rank = [](const Trial& trial) {
    const double missed = trial.keeps_budget() ? 0 : trial.result.all.counts.missed_percent();
    const double wait = trial.keeps_budget() ? 0 : trial.result.all.queue_wait.p99;
    return std::tuple(trial.result.stop != Result::kNone, missed, wait, size_of(trial.load));
  };
  return std::ranges::min_element(trials, {}, rank) - trials.begin();
}

}  // namespace poolprobe::load
