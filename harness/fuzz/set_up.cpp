#include "harness/fuzz/moves.hpp"

namespace poolprobe::fuzz {
namespace {

constexpr int kScheduledKeepAliveMs = 10;
constexpr int kCachedKeepAliveMs = 60'000;

std::string choose_kind(Draft& draft, bool is_main) {
  if (is_main && (draft.theme == Theme::refusing_queue || draft.theme == Theme::pinned_submitters ||
                  draft.theme == Theme::blocking_queue_calls)) {
    return "thread_pool";
  }
  if (is_main && draft.theme == Theme::timers) return "scheduled";
  if (draft.dice.percent(65)) return "thread_pool";
  if (draft.dice.percent(40)) return "scheduled";
  return draft.dice.one_of({"fixed", "fixed", "cached", "cached", "single", "single_scheduled"});
}

void choose_queue(Draft& draft, PoolPlan& pool, Json& spec) {
  Dice& dice = draft.dice;
  pool.queue =
      dice.one_of({"linked", "linked", "linked", "array", "array", "synchronous", "priority"});
  if (draft.theme == Theme::bursts) pool.queue = "linked";
  spec["queue"] = pool.queue;
  if (pool.queue == "synchronous") {
    pool.capacity = 0;
  } else if (pool.queue == "array" ||
             (pool.queue == "linked" && draft.theme != Theme::bursts && dice.percent(55))) {
    spec["capacity"] = pool.capacity = dice.one_of({1, 1, 2, 2, 3});
  } else if (pool.queue == "priority" && dice.percent(30)) {
    spec["capacity"] = 1;
  }
  if (pool.queue == "array" || pool.queue == "synchronous") spec["fair"] = dice.percent(40);
}

void plan_thread_pool(Draft& draft, PoolPlan& pool, Json& spec) {
  Dice& dice = draft.dice;
  // A worker that comes or goes by itself would race with threads that wait on the queue.
  const bool steady = draft.theme == Theme::blocking_queue_calls;
  spec["core"] = pool.core = std::max(dice.one_of({0, 1, 1, 1, 2, 2, 3}), steady ? 1 : 0);
  spec["max"] = pool.max = std::max(1, pool.core + dice.one_of({0, 0, 1, 1, 2}));
  spec["keep_alive_ms"] = pool.keep_alive_ms = !steady && dice.percent(30) ? 0 : kHourMs;
  spec["allow_core_timeout"] = pool.core_timeout = pool.keep_alive_ms > 0 && dice.percent(15);
  choose_queue(draft, pool, spec);
}

Json plan_pool(Draft& draft, const std::string& key) {
  PoolPlan& pool = draft.pools.emplace_back();
  pool.key = key;
  pool.kind = choose_kind(draft, key.empty());
  Json spec = {{"kind", pool.kind}};
  if (pool.kind == "thread_pool") {
    plan_thread_pool(draft, pool, spec);
  } else if (pool.kind == "scheduled") {
    spec["core"] = pool.core = draft.dice.one_of({0, 1, 1, 1, 1, 2, 2, 3});
    pool.max = kUnbounded;
    pool.keep_alive_ms = kScheduledKeepAliveMs;
  } else if (pool.kind == "fixed") {
    spec["core"] = pool.max = pool.core = draft.dice.between(1, 3);
    pool.keep_alive_ms = 0;
  } else if (pool.kind == "cached") {
    pool.queue = "synchronous";
    pool.core = pool.capacity = 0;
    pool.max = kUnbounded;
    pool.keep_alive_ms = kCachedKeepAliveMs;
  }
  if (pool.has_execution_hooks()) spec["policy"] = pool.policy = choose_policy(draft, pool);
  pool.must_stay_open = draft.theme == Theme::blocking_queue_calls;
  draft.note_sizes(pool);
  return spec;
}

Json some_calls(Dice& dice) {
  Json calls = Json::array({dice.between(1, 3)});
  while (calls.size() < 4 && dice.percent(50)) {
    calls.push_back(calls.back().get<int>() + dice.one_of({1, 1, 2}));
  }
  return calls;
}

void hook_step(Draft& draft, const PoolPlan& pool, const char* point, Json step, Json calls = {}) {
  Json hook = {{"on", point}, {"steps", Json::array({std::move(step)})}};
  if (!calls.is_null()) hook["calls"] = std::move(calls);
  draft.add_hook(pool, std::move(hook));
}

void add_theme_hooks(Draft& draft, PoolPlan& pool) {
  Dice& dice = draft.dice;
  if (draft.theme == Theme::failing_factory) {
    draft.factory_hooked = true;
    Json failure = dice.one_of(
        {step_of("refuse"), step_of("fail_start"), step_of("throw", "message", "factory")});
    hook_step(draft, pool, "new_thread", std::move(failure), some_calls(dice));
  } else if (draft.theme == Theme::refusing_queue && pool.kind == "thread_pool") {
    hook_step(draft, pool, "before_offer", step_of("refuse"), some_calls(dice));
  } else if (draft.theme == Theme::watching_hooks) {
    hook_step(draft, pool, "uncaught", draft.recorded(step_of("is_interrupted")));
    if (!pool.has_execution_hooks()) return;
    for (const char* point : {"before_execute", "after_execute"}) {
      hook_step(draft, pool, point, draft.recorded(step_of("is_interrupted")));
      hook_step(draft, pool, point,
                draft.recorded(pool.at(step_of("observe", "of", {"completed_task_count"}))));
    }
  }
}

void add_common_hooks(Draft& draft, PoolPlan& pool) {
  if (pool.has_execution_hooks() && draft.dice.percent(30)) {
    const Json fields = {"is_terminating", "is_terminated", "pool_size"};
    hook_step(draft, pool, "terminated", draft.recorded(pool.at(step_of("observe", "of", fields))));
  }
  if (pool.policy == "custom" && pool.has_plain_queue() && draft.dice.percent(60)) {
    pool.handler_blocks = draft.theme == Theme::blocking_queue_calls;
    const Json requeue =
        pool.handler_blocks ? step_of("requeue") : step_of("requeue", "timeout_ms", 0);
    hook_step(draft, pool, "rejected", draft.recorded(pool.at(requeue)));
  }
}

}  // namespace

std::string choose_policy(Draft& draft, const PoolPlan& pool) {
  const std::string policy =
      draft.dice.one_of({"abort", "caller_runs", "discard", "discard_oldest", "custom"});
  // With nothing to drop, Java overflows its stack; and a blocked producer races for the room made.
  const bool can_drop_oldest = pool.capacity > 0 && draft.theme != Theme::blocking_queue_calls;
  return policy == "discard_oldest" && !can_drop_oldest ? "abort" : policy;
}

void set_up(Draft& draft) {
  using enum Theme;
  draft.theme = draft.dice.one_of({plain, plain, plain, plain, failing_factory, refusing_queue,
                                   pinned_submitters, pinned_submitters, blocking_queue_calls,
                                   bursts, completion_service, semaphore, watching_hooks,
                                   watching_hooks, timers, timers, timers});
  draft.scenario["pool"] = plan_pool(draft, "");
  if (draft.dice.percent(8)) draft.scenario["pools"]["other"] = plan_pool(draft, "other");
  if (draft.theme == semaphore) draft.scenario["semaphores"]["permits"] = draft.dice.between(0, 2);
  for (PoolPlan& pool : draft.pools) {
    add_theme_hooks(draft, pool);
    add_common_hooks(draft, pool);
  }
  for (PoolPlan& pool : draft.pools) {
    if (pool.core == 0) lengthen_scheduled_keep_alive(draft, pool);
    while (pool.kind == "scheduled" && draft.dice.percent(50)) change_timer_policy(draft, pool);
  }
}

}  // namespace poolprobe::fuzz
