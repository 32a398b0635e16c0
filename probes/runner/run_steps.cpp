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

bool is_one_of(const std::string& word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace

void Run::check_clock() {
  const auto reason = with_records([](Records&, ScenarioClock& clock) {
    clock.check();
    return clock.void_reason();
  });
  if (reason && !frozen_) environment_.abort("void", *reason);
}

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
  ++progress_;
  check_clock();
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

  ++progress_;
  check_clock();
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

// Keeps the scenario's clock informed of the step's deadlines.
Json Run::perform_timed(const Json& step, Scope& scope) {
  using Kind = ScenarioClock::Kind;
  const auto& verb = step.at("do").get_ref<const std::string&>();
  const bool is_sleep = verb == "sleep";
  const bool on_main = &self() == main_;
  const double length = step.value(is_sleep ? "ms" : "timeout_ms", 0.0);
  const bool acts = is_one_of(verb, {"invoke_all", "invoke_any", "stop_gracefully"});
  const Kind kind = acts ? Kind::kActingWait : is_sleep && on_main ? Kind::kOwnSleep : Kind::kWait;

  std::vector<ScenarioClock::WaitId> waits;
  if (length > 0) {
    if (on_main) seen_settled_ = false;
    const std::lock_guard lock(mutex_);
    waits.push_back(clock_.begin_wait(length, kind));
    if (verb == "stop_gracefully") waits.push_back(clock_.begin_wait(2 * length, kind));
  }
  const auto end_waits = [&](void*) {
    const std::lock_guard lock(mutex_);
    bool expired = false;
    for (const auto wait : waits) expired = clock_.end_wait(wait) || expired;
    if (!expired &&
        is_one_of(verb, {"await_termination", "stop_gracefully", "take", "poll", "get"})) {
      clock_.catch_up_with_timers();
    }
    if (expired && on_main && !is_sleep && length >= ScenarioClock::kMargin && !seen_settled_) {
      clock_.declare_void("a timeout expired before the other threads had had their turn");
    }
  };
  const std::unique_ptr<void, decltype(end_waits)> however_it_ends(this, end_waits);
  return perform(*this, step, scope);
}

std::string Run::run_body(const std::string& task) {
  if (frozen_) return task;
  environment_.jitter();
  Scope scope{.place = "in task " + task, .repeats = true};
  const std::string thread = self().name;
  with_records([&](Records& records, auto&) {
    records.started.push_back(task);
    TaskRecord& record = records.tasks[task];
    scope.run = ++record.runs;
    record.ran_on = thread;
    record.outcome = "running";
  });
  ++progress_;
  environment_.note(Fate::kEnded, task);
  check_clock();

  const auto finish = [&](const Json& outcome) {
    const bool threw_it = outcome.is_object() && !outcome.contains("message") &&
                          outcome["threw"] == "InterruptedException";
    if (!frozen_) environment_.task_ends(task, threw_it || juc::this_thread::is_interrupted());
    const std::lock_guard lock(mutex_);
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
  for (const Json* hook : hooks->second) {
    if (scope.verdict != Scope::kGoOn) return;
    if (pool != nullptr && &slot_of(*hook) != pool) continue;
    if (task != nullptr && hook->value("task", *task) != *task) continue;
    const int call = with_records([&](Records& all, auto&) { return ++all.hook_matches[hook]; });
    if (is_selected(*hook, "calls", call)) run_steps(hook->at("steps"), scope);
  }
}

}  // namespace poolprobe::runner
