#include "harness/fuzz/moves.hpp"

namespace poolprobe::fuzz {
namespace {

constexpr std::size_t kMostTasks = 20;

bool has_room_for_tasks(const Draft& draft) { return draft.tasks.size() < kMostTasks; }

// Its body is empty.
TaskPlan& new_task(Draft& draft, PoolPlan& pool) {
  const int number = static_cast<int>(draft.tasks.size());
  TaskPlan& task = draft.tasks.emplace_back();
  task.name = std::string(1, static_cast<char>('A' + number));
  task.pool = &pool;
  if (pool.queue == "priority") {
    // Never equal, and never the agent's 0: Java promises no order among equals.
    draft.scenario["priorities"][task.name] = 100 * draft.dice.between(-4, 4) + number + 1;
  }
  return task;
}

void add_to_body(Draft& draft, const TaskPlan& task, Json step) {
  draft.scenario["tasks"][task.name].push_back(std::move(step));
}

void hook_task(Draft& draft, const TaskPlan& task, const char* point,
               std::initializer_list<Json> steps) {
  draft.add_hook(*task.pool, {{"on", point}, {"task", task.name}, {"steps", Json::array_t(steps)}});
}

Json hold(Draft& draft, TaskPlan& task) {
  task.held = true;
  return draft.wait_at_gate("go" + task.name, *task.pool);
}

Json throw_step(Draft& draft, const TaskPlan& task) {
  const char* type =
      draft.dice.one_of({"illegal_state", "illegal_state", "cancellation", "interrupted"});
  return {{"do", "throw"}, {"message", task.name + " failed"}, {"type", type}};
}

// `in_future`: what it throws cannot reach the worker.
TaskPlan& random_task(Draft& draft, PoolPlan& pool, bool in_future) {
  Dice& dice = draft.dice;
  TaskPlan& task = new_task(draft, pool);
  if (draft.theme == Theme::semaphore && dice.percent(60)) {
    task.held = true;
    add_to_body(draft, task, draft.recorded(step_of("acquire", "semaphore", "permits")));
    Draft::free_a_task(pool);
  } else if (pool.has_execution_hooks() && dice.percent(8)) {
    const char* point = dice.one_of({"before_execute", "after_execute"});
    hook_task(draft, task, point, {hold(draft, task)});
  } else if (dice.percent(65)) {
    add_to_body(draft, task, hold(draft, task));
  } else {
    Draft::free_a_task(pool);
  }
  if (dice.percent(25)) add_to_body(draft, task, draft.recorded(step_of("is_interrupted")));
  if (dice.percent(10)) add_to_body(draft, task, step_of("interrupt"));
  if (in_future && dice.percent(20)) add_to_body(draft, task, throw_step(draft, task));
  return task;
}

// It ends its worker, but only once its submitter is out of the way.
TaskPlan& deadly_task(Draft& draft, PoolPlan& pool, bool in_future) {
  TaskPlan& task = new_task(draft, pool);
  draft.has_death = true;
  Json wait = hold(draft, task);
  Json fail = throw_step(draft, task);
  const int place = pool.has_execution_hooks() ? draft.dice.between(1, in_future ? 2 : 6) : 3;
  if (place == 1) {
    hook_task(draft, task, "before_execute", {wait, fail});
  } else if (place == 2) {
    add_to_body(draft, task, std::move(wait));
    hook_task(draft, task, "after_execute", {fail});
  } else {
    add_to_body(draft, task, std::move(wait));
    add_to_body(draft, task, std::move(fail));
  }
  return task;
}

void count_submission(Draft& draft, PoolPlan& pool) {
  const bool adds_worker = pool.starts < std::max(pool.core, 1) && draft.certainly_accepts(pool) &&
                           draft.theme != Theme::pinned_submitters;
  if (adds_worker && !pool.names_uncertain) ++pool.named_workers;
  ++pool.handed;
  ++pool.starts;
  // These start a worker that may find nothing to take.
  if (pool.is_scheduled() || draft.factory_hooked) ++pool.idle;
}

// Returns whether the call certainly returns.
bool submit_with(Draft& draft, const TaskPlan& task, Json step) {
  PoolPlan& pool = *task.pool;
  const bool accepted = draft.certainly_accepts(pool);
  const bool blocks = !accepted && !pool.shut_down &&
                      (pool.policy == "caller_runs" ? task.held : pool.handler_blocks);
  count_submission(draft, pool);
  step["task"] = task.name;
  draft.call(pool.at(std::move(step)), blocks);
  return accepted || (!blocks && pool.policy != "abort" && !draft.factory_hooked);
}

void execute_own_future(Draft& draft, TaskPlan& task) {
  if (draft.dice.percent(40)) {
    const Json steps = Json::array({draft.recorded(step_of("is_interrupted"))});
    draft.scenario["hooks"].push_back({{"on", "done"}, {"task", task.name}, {"steps", steps}});
  }
  draft.scenario["steps"].push_back(step_of("make_future", "task", task.name));
  submit_with(draft, task, step_of("execute", "future", true));
  task.has_future = true;
}

Json invocation(const PoolPlan& pool, const char* action, const std::vector<std::string>& tasks) {
  return pool.at(step_of(action, "tasks", tasks));
}

// Neither a timeout of zero nor the cancels that follow it can race with a worker here.
void invoke_without_time(Draft& draft, PoolPlan& pool) {
  const bool stays_queued = draft.agent_occupies(pool) && pool.ceiling == 1 &&
                            pool.capacity == kUnbounded && draft.certainly_accepts(pool) &&
                            draft.theme != Theme::blocking_queue_calls;
  const char* action = stays_queued ? "invoke_any" : "invoke_all";
  std::vector<std::string> names;
  for (int count = draft.dice.between(1, 2); count > 0; --count) {
    names.push_back(new_task(draft, pool).name);
    ++pool.handed;
    Draft::free_a_task(pool);
  }
  Json step = invocation(pool, action, names);
  step["timeout_ms"] = 0;
  draft.call(std::move(step));
}

}  // namespace

void start_agent(Draft& draft, PoolPlan& pool) {
  if (!draft.certainly_accepts(pool)) return;
  draft.scenario["tasks"][kAgent].push_back(agent_wait(1));
  count_submission(draft, pool);
  draft.on_main(step_of("execute", "task", kAgent));
  draft.agent_gate = 1;
}

void hand_over(Draft& draft, PoolPlan& pool) {
  if (!has_room_for_tasks(draft)) return;
  Dice& dice = draft.dice;
  const bool plain = dice.percent(draft.theme == Theme::completion_service ? 20 : 55);
  const bool in_future = !plain || pool.is_scheduled();
  const bool deadly = !draft.has_death && draft.theme != Theme::bursts &&
                      (!in_future || pool.has_execution_hooks()) &&
                      dice.percent(in_future ? 4 : 18);
  TaskPlan& task = (deadly ? deadly_task : random_task)(draft, pool, in_future);
  if (plain) {
    task.is_repeatable = !task.held;
    submit_with(draft, task, step_of("execute"));
  } else if (draft.theme == Theme::completion_service) {
    task.has_future = submit_with(draft, task, step_of("completion_submit"));
  } else if (dice.percent(15)) {
    execute_own_future(draft, task);
  } else {
    task.has_future = submit_with(draft, task, step_of("submit"));
  }
}

void execute_again(Draft& draft, PoolPlan& pool) {
  const TaskPlan* task = draft.some_task(
      [&pool](const TaskPlan& each) { return each.is_repeatable && each.pool == &pool; });
  if (task == nullptr) return;
  Draft::free_a_task(pool);
  submit_with(draft, *task, step_of("execute"));
}

void schedule_timer(Draft& draft, PoolPlan& pool) {
  if (!pool.is_scheduled() || !has_room_for_tasks(draft)) return;
  Dice& dice = draft.dice;
  TaskPlan& task = random_task(draft, pool, true);
  Json step = step_of("schedule", "delay_ms", dice.one_of({0, -kHourMs, kHourMs, kHourMs}));
  // A re-queue starts a worker too, which would race with the submitter for the factory's failures.
  task.is_periodic = !draft.factory_hooked && dice.percent(50);
  const bool refused = task.is_periodic && dice.percent(4);
  if (task.is_periodic) {
    step["do"] = dice.one_of({"schedule_at_fixed_rate", "schedule_with_fixed_delay"});
    step["period_ms"] = refused ? 0 : kHourMs;
    pool.names_uncertain = true;
    if (pool.core > 1) ++pool.starts;
  }
  if (task.is_periodic || step["delay_ms"] > 0) ++pool.undue;
  task.has_future = task.is_timer = submit_with(draft, task, std::move(step)) && !refused;
}

void insert_directly(Draft& draft, PoolPlan& pool) {
  if (!pool.has_plain_queue() || !has_room_for_tasks(draft)) return;
  Json step = step_of("enqueue", "task", random_task(draft, pool, false).name);
  ++pool.handed;
  const bool blocks = draft.theme == Theme::blocking_queue_calls && draft.dice.percent(80);
  if (blocks && draft.dice.percent(60)) {
    step["do"] = "put";
  } else if (blocks || draft.dice.percent(30)) {
    step["timeout_ms"] = blocks ? kHourMs : 0;
  }
  draft.call(pool.at(std::move(step)), blocks);
}

void invoke_one(Draft& draft, PoolPlan& pool) {
  if (!has_room_for_tasks(draft)) return;
  if (draft.dice.percent(draft.agent_occupies(pool) ? 60 : 20))
    return invoke_without_time(draft, pool);
  const std::string name = random_task(draft, pool, true).name;
  Json step = invocation(pool, draft.dice.one_of({"invoke_all", "invoke_any"}), {name});
  if (draft.dice.percent(30)) step["timeout_ms"] = kHourMs;
  count_submission(draft, pool);
  draft.call(std::move(step), true);
}

// Every task is held and the queue takes them all, so the speed of the submitter does not matter.
// Only invoke_any's last task can win, so none of those that it cancels is about to start.
void invoke_several(Draft& draft, PoolPlan& pool) {
  if (pool.capacity != kUnbounded || pool.shut_down || !has_room_for_tasks(draft)) return;
  const bool any = draft.dice.percent(50);
  std::vector<std::string> names;
  for (int left = draft.dice.between(2, 3); left > 0; --left) {
    TaskPlan& task = new_task(draft, pool);
    add_to_body(draft, task, hold(draft, task));
    if ((any && left > 1) || draft.dice.percent(25))
      add_to_body(draft, task, throw_step(draft, task));
    names.push_back(task.name);
    count_submission(draft, pool);
  }
  if (any) pool.must_stay_open = true;
  if (pool.ceiling > 1) draft.anonymous = draft.unordered = true;
  Json step = invocation(pool, any ? "invoke_any" : "invoke_all", names);
  if (draft.dice.percent(30)) step["timeout_ms"] = kHourMs;
  draft.on_new_thread(draft.recorded(std::move(step)));
}

void pin_submitter(Draft& draft, PoolPlan& pool) {
  if (pool.kind != "thread_pool" || !has_room_for_tasks(draft)) return;
  Dice& dice = draft.dice;
  TaskPlan& task = random_task(draft, pool, false);
  task.is_pinned = true;
  // A `calls` filter picks this submitter only while nobody else has called the factory.
  if (pool.starts == 0 && pool.handed == 0 && !pool.shut_down && dice.percent(60)) {
    draft.factory_hooked = true;
    const Json steps = Json::array({draft.wait_at_gate("factory" + task.name, pool)});
    draft.add_hook(pool, {{"on", "new_thread"}, {"calls", Json::array({1})}, {"steps", steps}});
  } else {
    const char* point = dice.one_of({"before_offer", "before_offer", "after_offer"});
    hook_task(draft, task, point, {draft.wait_at_gate("offer" + task.name, pool)});
    if (dice.percent(30)) {
      hook_task(draft, task, "before_remove", {draft.wait_at_gate("remove" + task.name, pool)});
    }
  }
  count_submission(draft, pool);
  draft.call(pool.at(step_of(dice.one_of({"execute", "submit"}), "task", task.name)), true);
}

}  // namespace poolprobe::fuzz
