#include "harness/fuzz/draft.hpp"

namespace poolprobe::fuzz {

Json PoolPlan::at(Json step) const {
  if (!key.empty()) step["pool"] = key;
  return step;
}

std::string agent_gate_name(int number) { return "agent" + std::to_string(number); }

Json agent_wait(int number) {
  return {{"do", "await"}, {"gate", agent_gate_name(number)}, {"interruptible", false}};
}

void Draft::on_main(Json step) {
  scenario["steps"].push_back(std::move(step));
  for (const PoolPlan& pool : pools) {
    // Each offer wakes the leader among the idle workers, which then races to wait again.
    anonymous = anonymous || (pool.is_scheduled() && pool.may_be_crowded());
  }
  for (const PoolPlan& pool : pools) observe(pool);
}

std::string Draft::on_new_thread(Json step) {
  std::string name = fresh_name("T");
  on_main({{"do", "spawn"}, {"thread", name}, {"steps", Json::array({std::move(step)})}});
  return name;
}

void Draft::on_any_thread(Json step) {
  if (agent_gate == 0 || dice.percent(70)) return on_main(std::move(step));
  Json& body = scenario["tasks"][kAgent];
  body.push_back(std::move(step));
  body.push_back(agent_wait(agent_gate + 1));
  on_main(step_of("open", "gate", agent_gate_name(agent_gate++)));
}

void Draft::call(Json step, bool may_block) {
  if (may_block) {
    interruptible_threads.push_back(on_new_thread(recorded(std::move(step))));
  } else {
    on_any_thread(recorded(std::move(step)));
  }
}

Json Draft::wait_at_gate(const std::string& name, PoolPlan& pool) {
  closed_gates.push_back({name, &pool});
  return recorded({{"do", "await"}, {"gate", name}, {"interruptible", dice.percent(80)}});
}

void Draft::add_hook(const PoolPlan& pool, Json hook) {
  scenario["hooks"].push_back(pool.at(std::move(hook)));
}

TaskPlan* Draft::some_task(const std::function<bool(const TaskPlan&)>& fits) {
  std::vector<TaskPlan*> found;
  for (TaskPlan& task : tasks) {
    if (fits(task)) found.push_back(&task);
  }
  return found.empty() ? nullptr : dice.one_of(found);
}

bool Draft::certainly_accepts(const PoolPlan& pool) const {
  return !pool.shut_down && !factory_hooked && theme != Theme::refusing_queue &&
         pool.handed < std::int64_t{pool.capacity} + pool.max;
}

bool Draft::tolerates_disorder() const {
  return theme != Theme::completion_service && theme != Theme::watching_hooks &&
         theme != Theme::blocking_queue_calls;
}

void Draft::free_a_task(PoolPlan& pool) {
  ++pool.idle;
  pool.all_held = false;
}

void Draft::note_sizes(PoolPlan& pool) const {
  const bool can_grow = pool.capacity != kUnbounded || theme == Theme::refusing_queue;
  pool.ceiling = std::max(pool.ceiling, can_grow ? pool.max : pool.core);
}

void Draft::observe(const PoolPlan& pool) {
  std::vector<std::string> fields;
  const auto add_if = [&fields](bool certain, std::initializer_list<const char*> names) {
    if (certain) fields.insert(fields.end(), names.begin(), names.end());
  };
  const bool whole_scenario = pool.key.empty();
  add_if(true, {"is_shutdown", "is_terminated"});
  add_if(pool.is_manageable(), {"active_count", "task_count", "completed_task_count", "core", "max",
                                "keep_alive_ms", "allow_core_timeout", "is_terminating", "queue",
                                "queue_size", "remaining_capacity", "rejected"});
  add_if(pool.is_manageable() && !pool.size_uncertain, {"pool_size", "largest_pool_size"});
  add_if(!pool.size_uncertain, {"threads_created"});
  add_if(!anonymous, {"factory_calls"});
  add_if(pool.has_execution_hooks(), {"terminated_calls"});
  add_if(pool.has_execution_hooks() && !unordered, {"after_execute"});
  add_if(whole_scenario, {"runs", "outcomes", "futures"});
  add_if(whole_scenario && theme == Theme::semaphore, {"permits"});
  add_if(whole_scenario && !unordered, {"started"});
  add_if(whole_scenario && !anonymous, {"threads", "ran_on", "uncaught"});
  scenario["steps"].push_back(recorded(pool.at(step_of("observe", "of", fields))));
}

}  // namespace poolprobe::fuzz
