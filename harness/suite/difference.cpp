#include "harness/suite/difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "harness/subjects/folding.hpp"
#include "harness/suite/steps.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

constexpr std::size_t kShownValue = 400;
constexpr const char* kNotRecorded = "(not recorded)";

const Json* member_of(const Json& object, const std::string& key) {
  const auto found = object.find(key);
  return found == object.end() ? nullptr : &*found;
}

std::vector<std::string> keys_of_either(const Json& left, const Json& right) {
  std::set<std::string> keys;
  for (const Json* object : {&left, &right}) {
    for (const auto& member : object->items()) keys.insert(member.key());
  }
  return {keys.begin(), keys.end()};
}

bool both_agree(const Json* left, const Json* right) {
  return left != nullptr && right != nullptr && same_value(*left, *right);
}

// Two exceptions of different classes, or two short lists, say more whole than in part.
bool reads_better_whole(const Json& left, const Json& right) {
  if (left.type() != right.type() || !left.is_structured()) return true;
  if (left.is_object()) return left.contains("threw") || right.contains("threw");
  return std::max(json_text(left).size(), json_text(right).size()) < kShownValue / 2;
}

Difference narrowed(const std::string& field, const Json* left, const Json* right);

// Of two lists, with its index.
std::optional<std::pair<std::size_t, Difference>> first_unequal_item(const std::string& field,
                                                                     const Json& left,
                                                                     const Json& right) {
  const auto [java, ours] =
      std::mismatch(left.begin(), left.end(), right.begin(), right.end(), same_value);
  if (java == left.end() && ours == right.end()) return std::nullopt;
  const auto index = static_cast<std::size_t>(java - left.begin());
  Difference difference =
      narrowed(fmt::format("{}[{}]", field, index), java != left.end() ? &*java : nullptr,
               ours != right.end() ? &*ours : nullptr);
  if (!difference.lists) difference.lists = {left.size(), right.size(), index};
  return std::pair(index, std::move(difference));
}

// The two are not equal.
Difference narrowed(const std::string& field, const Json* left, const Json* right) {
  if (left != nullptr && right != nullptr && !reads_better_whole(*left, *right)) {
    if (left->is_array()) return first_unequal_item(field, *left, *right)->second;
    for (const std::string& key : keys_of_either(*left, *right)) {
      const Json* ours = member_of(*left, key);
      const Json* theirs = member_of(*right, key);
      if (!both_agree(ours, theirs)) return narrowed(field + "." + key, ours, theirs);
    }
  }
  Difference difference{.field = field};
  if (left != nullptr) difference.expected.emplace(*left);
  if (right != nullptr) difference.actual.emplace(*right);
  return difference;
}

// A field that `reported` has after all stays, so that it is compared.
void remove_from_outcome(const std::set<std::string>& fields, const Json& reported, Json& outcome,
                         std::set<std::string>& removed) {
  if (outcome.is_array()) {
    for (std::size_t run = 0; run < outcome.size(); ++run) {
      const bool has_run = reported.is_array() && run < reported.size();
      remove_from_outcome(fields, has_run ? reported[run] : Json(), outcome[run], removed);
    }
  } else if (outcome.is_object() && !outcome.contains("threw")) {
    for (const std::string& field : fields) {
      if (!reported.contains(field) && outcome.erase(field) > 0) removed.insert(field);
    }
  }
}

void list_differences(const std::string& field, const Json* expected, const Json* actual,
                      std::map<std::string, Json>& found) {
  if (both_agree(expected, actual)) return;
  if (expected == nullptr || actual == nullptr || !expected->is_object() ||
      reads_better_whole(*expected, *actual)) {
    found[field] = actual != nullptr ? *actual : Json(kNotRecorded);
    return;
  }
  for (const std::string& key : keys_of_either(*expected, *actual)) {
    list_differences(field + "." + key, member_of(*expected, key), member_of(*actual, key), found);
  }
}

}  // namespace

std::optional<Difference> first_difference(const Scenario& scenario, const Json& expected,
                                           const Json& actual) {
  std::optional<std::pair<int, std::string>> first;
  for (const std::string& name : keys_of_either(expected, actual)) {
    if (both_agree(member_of(expected, name), member_of(actual, name))) continue;
    const auto step = scenario.recorders.find(name);
    const int order =
        step == scenario.recorders.end() ? std::numeric_limits<int>::max() : step->second.order;
    if (!first || order < first->first) first.emplace(order, name);
  }
  if (!first) return std::nullopt;
  const std::string& name = first->second;
  const Json* java = member_of(expected, name);
  const Json* ours = member_of(actual, name);
  Difference difference = narrowed(name, java, ours);
  std::optional<int> round;
  if (const auto fold = scenario.unrolling.folds.find(name);
      fold != scenario.unrolling.folds.end() && java != nullptr && ours != nullptr) {
    // Runs would have to be added up to find the round.
    const Json outcomes = outcomes_of(*java);
    if (const auto item = first_unequal_item(name, outcomes, outcomes_of(*ours))) {
      difference = item->second;
      if (outcomes.size() == fold->second.parts.size() && item->first < outcomes.size())
        round = fold->second.parts[item->first].round;
    }
  }
  difference.observation = name;
  if (scenario.recorders.contains(name)) difference.step = scenario.recorders.at(name);
  if (round) difference.step->round = round;
  return difference;
}

std::pair<std::string, std::string> shown_values(const Difference& difference) {
  const auto text_of = [&difference](const std::optional<Json>& value) {
    const bool is_item = difference.lists && difference.field.ends_with(']');
    return value ? json_text(*value) : is_item ? "(past the list's end)" : kNotRecorded;
  };
  const std::string left = text_of(difference.expected);
  const std::string right = text_of(difference.actual);
  const auto common = static_cast<std::size_t>(
      std::mismatch(left.begin(), left.end(), right.begin(), right.end()).first - left.begin());
  const auto shortened = [common](std::string_view text) {
    return abridged(text.substr(0, common), kShownValue) +
           abridged(text.substr(common), kShownValue);
  };
  return {shortened(left), shortened(right)};
}

std::map<std::string, Json> all_differences(const Json& expected, const Json& actual) {
  std::map<std::string, Json> found;
  for (const std::string& name : keys_of_either(expected, actual)) {
    list_differences(name, member_of(expected, name), member_of(actual, name), found);
  }
  return found;
}

std::set<std::string> remove_missing_fields(const Scenario& scenario, const Answer& answer,
                                            Json& observations) {
  std::set<std::string> removed;
  if (answer.missing.empty() || !answer.observed()) return removed;
  std::set<std::string> looks;
  for_each_step(scenario, [&looks](const Json& step) {
    if (step["do"] == "observe") looks.insert(step["as"].get<std::string>());
  });
  for (const auto& [name, outcome] : observations.items()) {
    const auto fold = scenario.unrolling.folds.find(name);
    const bool is_folded = fold != scenario.unrolling.folds.end();
    if (!looks.contains(is_folded ? fold->second.parts.front().name : name)) continue;
    const Json reported = answer.observations.value(name, Json());
    // Outcomes that differed only in a missing field become one run.
    if (is_folded) outcome = outcomes_of(outcome);
    remove_from_outcome(answer.missing, is_folded ? outcomes_of(reported) : reported, outcome,
                        removed);
    if (is_folded) outcome = runs_of(outcome);
  }
  return removed;
}

}  // namespace poolprobe
