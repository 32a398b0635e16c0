// The steps that make a stage, or act on one.
#include "runner/step_call.hpp"

namespace poolprobe::runner {
namespace {

Json json_of(const StageValue& value) { return value ? Json(*value) : Json(); }

std::string exception_text(const Json& described) {
  if (described.is_null()) return "null";
  const std::string name = described.at("threw");
  return name == "CompletionException" ? name + ':' + exception_text(described.at("cause")) : name;
}

std::string call_text(const std::string& task, const std::vector<StageOrder::Argument>& arguments) {
  std::string text;
  for (const StageOrder::Argument& argument : arguments) {
    if (&argument != arguments.data()) text += ',';
    const auto* value = std::get_if<StageValue>(&argument);
    text += value != nullptr
                ? value->value_or("null")
                : exception_text(describe_exception(std::get<std::exception_ptr>(argument)));
  }
  return task + '(' + text + ')';
}

StagePtr stage_named(Run& run, const std::string& name) {
  StagePtr stage = run.with_records([&](Records& records, auto&) {
    const auto found = records.stages.find(name);
    return found != records.stages.end() ? found->second.stage : nullptr;
  });
  if (!stage) run.fail("there is no stage named " + name + " yet");
  return stage;
}

StagePtr stage_of(const StepCall& call) { return stage_named(call.run, call.text("stage")); }

// Tells the scenario's clock of a time that is about to be set.
ScenarioClock::Deadline begin_stage_timer(const StepCall& call, const char* key) {
  const ThreadTime& thread = call.run.self().time;
  return call.run.with_records([&](Records&, ScenarioClock& clock) {
    return clock.add_timer(thread, call.step.at(key).get<double>());
  });
}

void remember_timer(Run& run, const StageTimer& timer) {
  run.with_records([&](Records& records, auto&) { records.stage_timers.push_back(timer); });
}

void add_function(const StepCall& call, StageOrder& order, const std::shared_ptr<int>& calls) {
  call.note(Fate::kUnaccountable);
  const Job job = call.job();
  order.id = job.id;
  order.priority = job.priority;
  order.is_async = call.flag("async");
  order.call = [&run = call.run, &task = call.task(), job, calls](const auto& arguments) {
    std::string text = call_text(task, arguments);
    run.with_records([&](Records& records, auto&) {
      records.stage_calls.push_back(text);
      ++*calls;
    });
    job();
    return text;
  };
  order.returned = [&run = call.run, &step = call.step] {
    return stage_named(run, step.at("returns"));
  };
}

Json stage_step(const StepCall& call) {
  StageRecord record{.step = &call.step};
  for (const Json& source : call.step.at("of"))
    record.sources.push_back(stage_named(call.run, source));
  StageOrder order{.op = call.text("op"), .sources = record.sources};
  if (call.step.contains("task")) add_function(call, order, record.calls);
  StageTimer timer;
  if (call.step.contains("delay_ms")) {
    order.delay = call.duration("delay_ms");
    timer.deadline = begin_stage_timer(call, "delay_ms");
  }
  timer.stage = record.stage = call.pool().make_stage(order);
  if (order.delay) remember_timer(call.run, timer);
  call.run.with_records([&](Records& records, auto&) {
    records.every_stage.push_back(record.stage);
    std::swap(records.stages[call.text("stage")], record);
  });
  return kOk;
}

Json note_if_it_won(const StepCall& call, const StagePtr& stage, bool has_won, const Json& state) {
  call.run.with_records([&](Records& records, auto&) {
    StageRecord& record = records.stages.at(call.text("stage"));
    if (has_won && record.stage == stage) record.completed_with.push_back(state);
  });
  return has_won;
}

Json complete_step(const StepCall& call) {
  const StagePtr stage = stage_of(call);
  return note_if_it_won(call, stage, stage->complete(call.text("value")),
                        {{"value", call.text("value")}});
}

Json complete_exceptionally_step(const StepCall& call) {
  const StagePtr stage = stage_of(call);
  const auto failure =
      std::make_exception_ptr(Thrown<juc::IllegalStateException>(call.text("message")));
  return note_if_it_won(call, stage, stage->complete_exceptionally(failure),
                        describe_exception(failure));
}

Json get_now_step(const StepCall& call) {
  const bool has_value = call.step.contains("value");
  return json_of(
      stage_of(call)->get_now(has_value ? StageValue(call.text("value")) : std::nullopt));
}

Json timeout_step(const StepCall& call) {
  const StagePtr stage = stage_of(call);
  remember_timer(call.run, {stage, begin_stage_timer(call, "timeout_ms")});
  if (call.step.contains("value")) {
    stage->complete_on_timeout(call.text("value"), *call.timeout());
  } else {
    stage->or_timeout(*call.timeout());
  }
  return kOk;
}

}  // namespace

Json stage_states(Run& run) {
  Json states = Json::object();
  for (const auto& [name, record] :
       run.with_records([](Records& all, auto&) { return all.stages; })) {
    Stage& stage = *record.stage;
    states[name] = !stage.is_done()  ? Json("pending")
                   : stage.failure() ? describe_exception(stage.failure())
                                     : Json{{"value", json_of(stage.get_now(std::nullopt))}};
  }
  return states;
}

bool has_stage_timer_to_come(Run& run) {
  const auto timers = run.with_records([](Records& records, ScenarioClock& clock) {
    std::erase_if(records.stage_timers,
                  [&clock](const StageTimer& timer) { return !clock.is_to_come(timer.deadline); });
    return records.stage_timers;
  });
  return std::ranges::any_of(timers, [](auto& timer) { return !timer.stage->is_done(); });
}

StepTable stage_steps() {
  using Call = const StepCall&;
  return {
      {"stage", stage_step},
      {"complete", complete_step},
      {"complete_exceptionally", complete_exceptionally_step},
      {"cancel", [](Call call) { return Json(stage_of(call)->cancel(call.flag("interrupt"))); }},
      {"get", [](Call call) { return json_of(stage_of(call)->get(call.timeout())); }},
      {"join", [](Call call) { return json_of(stage_of(call)->join()); }},
      {"get_now", get_now_step},
      {"or_timeout", timeout_step},
      {"complete_on_timeout", timeout_step},
  };
}

}  // namespace poolprobe::runner
