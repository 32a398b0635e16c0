// What a subject said about one scenario.
#pragma once

#include <set>
#include <string>

#include "harness/system/process.hpp"
#include "model/scenario.hpp"

namespace poolprobe {

// The version of the subject protocol, in docs/subjects.md.
inline constexpr int kProtocol = 1;

struct Answer {
  enum class Kind {
    observed,
    unsupported,
    void_run,
    error,
    broke,  // a crash, a hang, or output that is no answer
  };

  Kind kind = Kind::broke;
  std::string reason;  // for every kind but `observed`
  Json observations;
  std::set<std::string> missing;  // fields that the subject lacks
  std::set<std::string> lacks;    // what its pool lacks by design
  Json trace;                     // a list of frames, or null
  std::string stderr_text;
  int void_runs = 0;  // that came before this answer

  // For one that broke.
  int signal = 0;
  bool timed_out = false;

  bool short_of_threads = false;  // with an error: the system refused the subject a thread

  // From the Java runner, and from servers.
  std::string runtime;
  int java_feature = 0;
  std::string deliberate;  // the deliberate difference that the run observed, if any
  bool retire = false;

  bool observed() const { return kind == Kind::observed; }
};

// Whatever the output holds, the result is an answer: at worst one of kind `broke`.
Answer read_answer(const Output& output);

// Equality that, unlike Json's own, tells 18446744073709551615 from -1.
bool same_value(const Json& left, const Json& right);

// Compact JSON. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& value);

// An object or a list as the value of a top-level key, with one member a line.
std::string json_block(const Json& value);

}  // namespace poolprobe
