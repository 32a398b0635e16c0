#include "harness/suite/steps.hpp"

#include "model/language.hpp"

namespace poolprobe {
namespace {

// A longer wait is a safety net or stands for "never": it is not meant to run out.
constexpr std::int64_t kLongestAwaitedMs = 2000;

void visit_nested(const Json& value, const std::function<void(const Json&)>& visit) {
  if (!value.is_structured()) return;
  // A task may be named "do" too, but its value is no string.
  if (value.contains("do") && value["do"].is_string()) visit(value);
  for (const Json& member : value) visit_nested(member, visit);
}

}  // namespace

void for_each_step(const Scenario& scenario, const std::function<void(const Json&)>& visit) {
  visit_nested(scenario.plain, visit);
}

bool is_timed(const Scenario& scenario) {
  static const std::vector<std::string_view> durations = model::duration_keys();
  bool timed = false;
  for_each_step(scenario, [&timed](const Json& step) {
    for (const std::string_view key : durations) {
      const auto wait_ms = step.value(std::string(key), std::int64_t{0});
      timed = timed || (wait_ms > 0 && wait_ms <= kLongestAwaitedMs);
    }
  });
  return timed;
}

}  // namespace poolprobe
