// How a run plays lists of steps: scripts, task bodies and hooks.
#include <algorithm>

#include "runner/run.hpp"

namespace poolprobe::runner {
namespace {

// Whether `number` is in the optional list under `key`.
bool is_selected(const Json& object, const char* key, int number) {
  const auto list = object.find(key);
  return list == object.end() || std::find(list->begin(), list->end(), number) != list->end();
}

}  // namespace

void Run::run_steps(const Json& steps, Scope& scope) {
  for (const Json& step : steps) {
    if (frozen_ || scope.verdict != Scope::kGoOn) return;
    if (is_selected(step, "runs", scope.run)) run_step(step, scope);
  }
}

void Run::run_step(const Json& step, Scope& scope) {
  const auto name = step.find("as");
  Actor& actor = self();
  Activity outer{&step, scope.place};
  std::size_t position = 0;
  {
    const std::lock_guard lock(mutex_);
    if (frozen_) return;
    std::swap(actor.activity, outer);
    if (name != step.end()) {
      Json& recorded = records_.observations[name->get_ref<const std::string&>()];
      position = recorded.size();
      (scope.repeats ? recorded[position] : recorded) = "blocked";
    }
  }
  advance_clock(actor);
  environment_.step_begins(step);

  Json result;
  std::exception_ptr exception;
  try {
    result = perform_timed(step, scope);
  } catch (const Unsupported& lack) {
    environment_.abort("unsupported", lack.what());
  } catch (...) {
    exception = std::current_exception();
  }

  advance_clock(actor);
  end_if_short_of_threads(exception);
  if (exception && name != step.end()) result = describe_exception(exception);
  const std::lock_guard lock(mutex_);
  actor.activity = std::move(outer);
  if (frozen_) return;
  if (name != step.end()) {
    Json& recorded = records_.observations[name->get_ref<const std::string&>()];
    (scope.repeats ? recorded[position] : recorded) = std::move(result);
  } else if (exception) {
    std::rethrow_exception(exception);
  }
}

std::string Run::run_body(const std::string& task) {
  if (frozen_) return task;
  environment_.jitter();
  Scope scope{.place = "in task " + task, .repeats = true};
  Actor& actor = self();
  with_records([&](Records& records, auto&) {
    records.started.push_back(task);
    TaskRecord& record = records.tasks[task];
    scope.run = ++record.runs;
    record.ran_on = actor.name;
    actor.tasks.push_back(task);
    record.outcome = "running";
  });
  environment_.note(Fate::kEnded, task);
  advance_clock(actor);

  const auto finish = [&](const Json& outcome) {
    const bool threw_it = outcome.is_object() && !outcome.contains("message") &&
                          outcome["threw"] == "InterruptedException";
    if (!frozen_) environment_.task_ends(task, threw_it || juc::this_thread::is_interrupted());
    const std::lock_guard lock(mutex_);
    actor.tasks.pop_back();
    TaskRecord& record = records_.tasks[task];
    if (record.runs == scope.run) record.outcome = outcome;
  };
  const Json& bodies = scenario_.at("tasks");
  try {
    if (const auto body = bodies.find(task); body != bodies.end()) run_steps(*body, scope);
  } catch (...) {
    finish(describe_exception(std::current_exception()));
    throw;
  }
  finish("returned");
  return task;
}

void Run::run_hooks(const std::string& point, const PoolSlot* pool, const std::string* task,
                    Scope& scope) {
  environment_.jitter();
  const auto hooks = hooks_.find(point);
  if (hooks == hooks_.end()) return;
  scope.place = "in the " + point + " hook";
  scope.repeats = true;
  std::set<const Json*> fitting;  // their addresses are in the order listed
  for (const std::string& key : {std::string(), task != nullptr ? *task : ""}) {
    if (const auto found = hooks->second.find(key); found != hooks->second.end())
      fitting.insert(found->second.begin(), found->second.end());
  }
  for (const Json* hook : fitting) {
    if (scope.verdict != Scope::kGoOn) return;
    if (pool != nullptr && &slot_of(*hook) != pool) continue;
    const int call = with_records([&](Records& all, auto&) { return ++all.hook_matches[hook]; });
    if (is_selected(*hook, "calls", call)) run_steps(hook->at("steps"), scope);
  }
}

}  // namespace poolprobe::runner
