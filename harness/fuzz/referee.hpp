// Runs a scenario on the JDK and on the subject, and decides what a difference means.
#pragma once

#include "harness/subjects/subject.hpp"
#include "harness/suite/result.hpp"

namespace poolprobe::fuzz {

enum class Verdict {
  agreed,
  partial,  // agreed on the fields that the subject has
  unsupported,
  jdk_varies,
  deliberate,
  late,       // one side could not keep the scenario's time
  jdk_fails,  // the scenario is at fault
  differs,
  subject_varies,
};

struct Ruling {
  Verdict verdict = Verdict::agreed;
  Answer java;
  Answer ours;        // for a finding, a run that differed
  int java_runs = 1;  // all alike, unless the JDK varies
  int our_runs = 1;
  int our_failures = 0;
  std::string remark;  // why it is set aside

  bool is_finding() const {
    return verdict == Verdict::differs || verdict == Verdict::subject_varies;
  }
};

// How hard to look before a difference is believed.
struct Effort {
  int java_runs = 0;
  int our_tries = 1;  // for the first difference
  int our_runs = 0;   // after it
  Seconds time_limit{kDefaultTimeoutSeconds};
};

// The comparison as `check` would report it. It refers to `scenario`.
Result compared(const Scenario& scenario, const Answer& java, const Answer& ours);

// Safe from any thread.
class Referee {
 public:
  Referee(Subject& jdk, Subject& subject) : jdk_(jdk), subject_(subject) {}

  Ruling rule(const Scenario& scenario, const Effort& effort) const;

 private:
  bool jdk_repeats_itself(const Scenario& scenario, int runs, Seconds limit, Ruling& ruling) const;
  void rerun_subject(const Scenario& scenario, const Effort& effort, Ruling& ruling) const;

  Subject& jdk_;
  Subject& subject_;
};

}  // namespace poolprobe::fuzz
