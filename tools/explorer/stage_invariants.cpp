#include "tools/explorer/stage_invariants.hpp"

#include <algorithm>

namespace poolprobe::explorer {
namespace {

// Whether nothing but its sources can keep it pending: a pool may hold or drop an async function.
bool must_be_done(const runner::StageRecord& record) {
  const std::string op = record.step->at("op");
  if (record.sources.empty() || record.step->value("async", false) || op.ends_with("compose"))
    return false;
  const auto is_done = [](const runner::StagePtr& source) { return source->is_done(); };
  return op.ends_with("either") || op == "any_of" ? std::ranges::any_of(record.sources, is_done)
                                                  : std::ranges::all_of(record.sources, is_done);
}

}  // namespace

std::optional<std::string> check_stages(runner::Run& run, const std::vector<runner::Actor>& busy) {
  const auto stages = run.with_records([](runner::Records& all, auto&) { return all.stages; });
  if (stages.empty()) return std::nullopt;
  // A thread that is held in a function or a hook holds up the stages whose turn comes after.
  const bool is_any_held = std::ranges::any_of(busy, [](const runner::Actor& actor) {
    return actor.activity.place.starts_with("in task") || actor.activity.place.ends_with(" hook");
  });
  const runner::Json states = runner::stage_states(run);
  for (const auto& [name, record] : stages) {
    if (*record.calls > 1) return "the function of stage " + name + " ran twice";
    if (record.completed_with.size() > 1) return "two calls completed stage " + name;
    if (!record.completed_with.empty() && record.completed_with.front() != states[name])
      return "a call completed stage " + name + ", which has another outcome";
    if (!is_any_held && states[name] == "pending" && must_be_done(record))
      return "stage " + name + " was lost: it is pending, though its sources are done";
  }
  for (const runner::Actor& actor : busy) {
    const runner::Json& step = *actor.activity.step;
    if (!is_any_held && step.contains("stage") &&
        states.value(step["stage"].get<std::string>(), runner::Json()) != "pending")
      return "a wake-up was lost: " + actor.name + " still waits for a stage that is done";
  }
  return std::nullopt;
}

}  // namespace poolprobe::explorer
