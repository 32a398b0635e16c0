#include "runner/step_call.hpp"

namespace poolprobe::runner {

Json perform(Run& run, const Json& step, Scope& scope) {
  static const StepTable steps = [] {
    StepTable all = work_steps();
    all.merge(management_steps());
    all.merge(thread_steps());
    return all;
  }();
  static const StepTable on_stages = stage_steps();
  const StepTable& table = step.contains("stage") ? on_stages : steps;
  const auto& verb = step.at("do").get_ref<const std::string&>();
  const auto found = table.find(verb);
  if (found == table.end())
    run.environment().abort("unsupported", "the runner has no step " + verb);
  return found->second({run, step, scope});
}

}  // namespace poolprobe::runner
