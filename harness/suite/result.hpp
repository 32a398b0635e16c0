// The outcome of each case of a run, from which every report is made.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/subjects/answer.hpp"
#include "harness/suite/difference.hpp"
#include "harness/suite/expected.hpp"

namespace poolprobe {

enum class Status {
  passed,
  failed,
  invalid,  // a scenario or expected file cannot be used; counted as failed
  known_failure,
  partial,  // agreed on every field that the subject has
  unsupported,
};

// "passed", "known_failure" and so on.
const char* status_name(Status status);

struct Result {
  std::string id;
  std::string topic;
  std::string title;
  std::string basis;  // empty if the case has no usable scenario
  const Scenario* scenario = nullptr;

  Status status = Status::invalid;
  std::string reason;  // what a difference does not say
  std::optional<Difference> difference;
  std::map<std::string, Json> wrong_values;  // every field that differs, with the subject's value
  std::set<std::string> lacked;  // fields that the scenario observes and the subject cannot
  bool is_as_listed = false;     // a list of known failures accepts it, although it did not pass
  std::string excuse;            // from the list of known failures
  std::string cause;             // in words, if one was found
  std::string rerun;             // shell text
  bool compared = false;
  double seconds = 0;

  Expected java;
  Answer answer;

  bool fails_run() const { return status == Status::failed || status == Status::invalid; }
};

// Invalid, with the entry's problem as its reason, until it is judged.
Result result_for(const Entry& entry);

// Compares result.answer with result.java, and sets the status.
void judge(Result& result);

// One line that says why the case did not pass.
std::string brief_reason(const Result& result);

// Labelled lines, such as {"java", "3"}, that say it in full. Not yet printable.
std::vector<std::pair<std::string, std::string>> explanation(const Result& result);

// The same as printable text, each line after `indent`.
std::string explanation_text(const Result& result, const std::string& indent);

}  // namespace poolprobe
