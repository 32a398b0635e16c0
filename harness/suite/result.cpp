#include "harness/suite/result.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

constexpr std::size_t kShownStep = 300;

// False if only the shells of observe steps are left.
bool holds_a_value(const Json& observations) {
  return std::any_of(observations.begin(), observations.end(), [](const Json& outcome) {
    if (outcome.size() == 2 && outcome.contains("times") && outcome.contains("outcome"))
      return holds_a_value(Json::array({outcome["outcome"]}));
    const bool list_of_runs = outcome.is_array() && !outcome.empty();
    return list_of_runs ? holds_a_value(outcome) : !(outcome.is_object() && outcome.empty());
  });
}

void compare_observations(Result& result) {
  Json expected = result.java.observations;
  result.lacked = remove_missing_fields(*result.scenario, result.answer, expected);
  result.difference = first_difference(*result.scenario, expected, result.answer.observations);
  if (result.difference) {
    result.status = Status::failed;
    result.wrong_values = all_differences(expected, result.answer.observations);
  } else if (result.lacked.empty()) {
    result.status = Status::passed;
  } else {
    result.status = holds_a_value(expected) ? Status::partial : Status::unsupported;
    result.reason = fmt::format("the subject lacks {}", fmt::join(result.lacked, ", "));
  }
  result.compared = result.status != Status::unsupported;
}

}  // namespace

const char* status_name(Status status) {
  switch (status) {
    case Status::passed:
      return "passed";
    case Status::failed:
      return "failed";
    case Status::invalid:
      return "invalid";
    case Status::known_failure:
      return "known_failure";
    case Status::partial:
      return "partial";
    case Status::unsupported:
      break;
  }
  return "unsupported";
}

Result result_for(const Entry& entry) {
  return {.id = entry.id,
          .topic = topic_of(entry.id),
          .title = entry.scenario.title,
          .basis = entry.scenario.basis,
          .scenario = entry.problem.empty() ? &entry.scenario : nullptr,
          .reason = entry.problem};
}

void judge(Result& result) {
  if (result.answer.observed()) return compare_observations(result);
  const bool unsupported = result.answer.kind == Answer::Kind::unsupported;
  result.status = unsupported ? Status::unsupported : Status::failed;
  result.reason = result.answer.reason;
}

std::string brief_reason(const Result& result) {
  if (!result.difference) return result.reason;
  const auto [java, ours] = shown_values(*result.difference);
  return fmt::format("{} is {}, but in Java {}", result.difference->field, ours, java);
}

std::vector<std::pair<std::string, std::string>> explanation(const Result& result) {
  std::vector<std::pair<std::string, std::string>> lines;
  const auto add = [&lines](const char* label, const std::string& text) {
    if (!text.empty()) lines.emplace_back(label, text);
  };
  add("reason", result.reason);
  if (const auto& difference = result.difference) {
    add("differs", difference->field);
    if (const auto& step = difference->step) {
      add("step", fmt::format("{}, line {}{}: {}", step->path, step->line,
                              step->round ? fmt::format(", round {}", *step->round) : "",
                              abridged(step->text, kShownStep)));
    }
    const auto [java, ours] = shown_values(*difference);
    add("java", java);
    add("ours", ours);
    if (const auto& lists = difference->lists) {
      add("lists",
          fmt::format("Java's has {} and ours {}; the first {} agree",
                      counted(lists->expected_size, "item"), lists->actual_size, lists->agreeing));
    }
  }
  add("cause", result.cause);
  add("known", result.excuse);
  if (result.fails_run() || result.status == Status::known_failure) {
    add("stderr", result.answer.stderr_text);
    add("rerun", result.rerun);
  }
  return lines;
}

std::string explanation_text(const Result& result, const std::string& indent) {
  std::string text;
  for (auto [label, value] : explanation(result)) {
    for (const std::string& line : split_lines(value)) {
      text += fmt::format("{}{:<9}{}\n", indent, label, printable_lines(line));
      label.clear();
    }
  }
  return text;
}

}  // namespace poolprobe
