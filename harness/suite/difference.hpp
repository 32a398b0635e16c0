// Comparing observations.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "harness/subjects/answer.hpp"
#include "model/scenario.hpp"

namespace poolprobe {

struct Difference {
  std::string observation;
  std::string field;  // the observation's name and the way into it, such as "end.outcomes.A"
  std::optional<Json> expected;  // empty if that side has no such value
  std::optional<Json> actual;
  std::optional<Recorder> step;  // empty if the scenario records no such observation

  // Of the innermost long lists that the field is in.
  struct Lists {
    std::size_t expected_size, actual_size, agreeing;
  };
  std::optional<Lists> lists;
};

// The first in the order of the scenario's steps, narrowed to the innermost field that differs.
std::optional<Difference> first_difference(const Scenario& scenario, const Json& expected,
                                           const Json& actual);

// Both sides as text of a readable length that includes the place where they part.
std::pair<std::string, std::string> shown_values(const Difference& difference);

// Every field that differs, with its value in `actual`. A list or an exception is one field.
std::map<std::string, Json> all_differences(const Json& expected, const Json& actual);

// Takes out of `observations` each field that `answer` calls missing and has indeed left out.
// Returns those that were there.
std::set<std::string> remove_missing_fields(const Scenario& scenario, const Answer& answer,
                                            Json& observations);

}  // namespace poolprobe
