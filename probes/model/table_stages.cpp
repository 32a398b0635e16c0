// The table, part four: the stages of CompletableFuture.
#include <array>

#include "model/language.hpp"

namespace poolprobe::model {
namespace {

constexpr Word op(std::string_view name, int sources, std::string_view arguments) {
  return {.name = name, .meaning = arguments, .sources = sources};
}

// Those without a function come first, then those that are always async.
constexpr Word kOps[] = {
    op("new", 0, "no function"),
    op("copy", 1, "no function"),
    op("all_of", kAnyNumber, "no function"),
    op("any_of", kAnyNumber, "no function"),
    op("supply_async", 0, "none"),
    op("run_async", 0, "none"),
    op("then_apply", 1, "the value"),
    op("then_accept", 1, "the value"),
    op("then_compose", 1, "the value"),
    op("then_run", 1, "none"),
    op("handle", 1, "the value, the exception"),
    op("when_complete", 1, "the value, the exception"),
    op("exceptionally", 1, "the exception"),
    op("exceptionally_compose", 1, "the exception"),
    op("then_combine", 2, "both values"),
    op("then_accept_both", 2, "both values"),
    op("run_after_both", 2, "none"),
    op("apply_to_either", 2, "the first value to come"),
    op("accept_either", 2, "the first value to come"),
    op("run_after_either", 2, "none"),
};

constexpr auto kOpNames = [] {
  std::array<std::string_view, std::size(kOps)> names{};
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = kOps[i].name;
  return names;
}();

constexpr std::string_view kComposeOps[] = {"then_compose", "exceptionally_compose"};
constexpr Condition kIfItGathers{"op", Names(kOpNames).subspan(2, 2)};
constexpr Condition kIfItHasAFunction{"op", Names(kOpNames).subspan(4)};
constexpr Condition kIfItHasNoSource{"op", Names(kOpNames).subspan(4, 2)};
constexpr Condition kIfItComposes{"op", kComposeOps};

constexpr Type kNewStageType{.form = Type::kName, .roles = kMakesStage};
constexpr Type kSourcesType{.form = Type::kList, .item = &kNeededStageType};
constexpr Type kFunctionType{.form = Type::kName, .roles = kHandsOver};

constexpr Key kStage{"stage", &kNeededStageType, "a stage's name", true};
constexpr Key kValue{"value", &kTextType, "the stage's value", true};
constexpr Key kStageTimeout{"timeout_ms", &kMillisType, "from now", true};

// The call returns at once, and its time runs on.
Step setting_a_timer(Step step) {
  step.timeouts = 0;
  return step;
}

}  // namespace

constexpr Type kStageOpType{.form = Type::kWord, .words = kOps, .noun = "op"};

std::vector<Step> stage_steps() {
  return {
      {"stage",
       {{"stage", &kNewStageType, "the new stage's name", true},
        {"op", &kStageOpType, "Java's method in snake_case, or `new`", true},
        {"of", &kSourcesType, "its sources, the receiver first", false, "[]"},
        {.name = "times",
         .type = &kOrdinalType,
         .meaning = "lists `of` this often, with `{i}` from 1",
         .only_if = kIfItGathers},
        {.name = "task",
         .type = &kFunctionType,
         .meaning = "the function, for an op that has one",
         .only_if = kIfItHasAFunction,
         .required_if = kIfItHasAFunction},
        {.name = "async",
         .type = &kBooleanType,
         .meaning = "for an op with a function: picks its `Async` form, on the step's pool",
         .preset = "false",
         .only_if = kIfItHasAFunction},
        {.name = "returns",
         .type = &kNeededStageType,
         .meaning = "the stage that the function returns, looked up when its body ends",
         .only_if = kIfItComposes,
         .required_if = kIfItComposes},
        {.name = "delay_ms",
         .type = &kMillisType,
         .meaning = "goes to the pool through `delayedExecutor`",
         .only_if = kIfItHasNoSource}},
       "makes a [stage](#stages)",
       "",
       kAnyPool},
      {"complete", {kStage, kValue}, "`complete`", "boolean"},
      {"complete_exceptionally",
       {kStage, {"message", &kTextType, "the exception's message", true}},
       "`completeExceptionally`, with an `IllegalStateException`",
       "boolean"},
      {.name = "join",
       .arguments = {kStage},
       .meaning = "`join`",
       .result = "the value",
       .waits_for = "the stage {stage}"},
      {"get_now",
       {kStage, {"value", &kTextType, "what to give while it is pending"}},
       "`getNow`",
       "the value; while pending, `value` or `null`"},
      setting_a_timer({"or_timeout", {kStage, kStageTimeout}, "`orTimeout`"}),
      setting_a_timer(
          {"complete_on_timeout", {kStage, kValue, kStageTimeout}, "`completeOnTimeout`"}),
  };
}

}  // namespace poolprobe::model
