// One step about to be performed, with its arguments at hand.
#pragma once

#include <map>
#include <string>

#include "runner/run.hpp"

namespace poolprobe::runner {

struct StepCall {
  Run& run;
  const Json& step;
  Scope& scope;

  const std::string& text(const char* key) const {
    return step.at(key).get_ref<const std::string&>();
  }
  bool flag(const char* key) const { return step.at(key).get<bool>(); }
  juc::Duration duration(const char* key) const {
    return std::chrono::milliseconds(step.at(key).get<std::int64_t>());
  }
  Timeout timeout() const {
    return step.contains("timeout_ms") ? Timeout(duration("timeout_ms")) : std::nullopt;
  }

  Pool& pool() const { return run.slot_of(step).pool(); }
  const std::string& task() const { return text("task"); }
  Job job() const { return run.job(task()); }
  FuturePtr future() const { return run.future(task()); }
  void note(Fate fate) const { run.environment().note(fate, task()); }
};

// The result of a step that has none.
constexpr const char* kOk = "ok";

using StepTable = std::map<std::string, Json (*)(const StepCall&)>;

// The steps that hand a pool work; that manage it and its queue; that touch no pool; and that
// name a stage.
StepTable work_steps();
StepTable management_steps();
StepTable thread_steps();
StepTable stage_steps();

}  // namespace poolprobe::runner
