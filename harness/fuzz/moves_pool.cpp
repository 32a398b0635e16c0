#include "harness/fuzz/moves.hpp"

namespace poolprobe::fuzz {
namespace {

constexpr int kLargestSize = 4;

// Threads that wait on the queue would race with workers that come and go.
bool can_reconfigure(const Draft& draft, const PoolPlan& pool) {
  return pool.is_manageable() && draft.theme != Theme::blocking_queue_calls;
}

void set_value(Draft& draft, const PoolPlan& pool, const char* setting, Json value) {
  draft.call(pool.at(step_of("set", setting, std::move(value))));
}

// Idle workers that are woken together wait again, or leave, in any order.
void wake_idle_workers(Draft& draft, const PoolPlan& pool) {
  if (pool.may_be_crowded() && pool.idle > 1) draft.anonymous = true;
}

// `count` workers may start together, and share out whatever is queued.
void start_workers(Draft& draft, PoolPlan& pool, int count) {
  pool.starts += count;
  pool.idle += count;
  pool.names_uncertain = true;
  if (count < 2) return;
  draft.anonymous = true;
  draft.unordered = draft.unordered || pool.handed > 0;
}

void set_core(Draft& draft, PoolPlan& pool) {
  const int core = draft.dice.between(-1, kLargestSize);
  if (core >= 0 && core <= pool.max) {
    const int added = std::clamp(core - pool.core, 0, pool.handed);
    // Java stops adding workers once the queue is empty, so none of them may take a second task.
    if (added > 1 && !(pool.all_held && draft.tolerates_disorder())) return;
    if (core < pool.core) lengthen_scheduled_keep_alive(draft, pool);
    if (core < std::min(pool.ceiling, pool.starts)) wake_idle_workers(draft, pool);
    start_workers(draft, pool, added);
    pool.core = core;
    draft.note_sizes(pool);
    // An invoke_any in progress cancels its losers as the winner's worker goes on.
    if (pool.must_stay_open && pool.ceiling > 1) draft.anonymous = draft.unordered = true;
  }
  set_value(draft, pool, "core", core);
}

void set_max(Draft& draft, PoolPlan& pool) {
  const int max = draft.dice.between(std::max(0, pool.core - 1), kLargestSize);
  if (max >= 1 && max >= pool.core) {
    if (max < std::min(pool.ceiling, pool.starts)) wake_idle_workers(draft, pool);
    pool.max = max;
    draft.note_sizes(pool);
  }
  set_value(draft, pool, "max", max);
}

void note_shutdown(Draft& draft, PoolPlan& pool) {
  pool.shut_down = true;
  // When its timers are taken away, Java wakes one worker of its choosing, and may choose a busy
  // one.
  if (pool.undue > 0 && pool.may_be_crowded()) pool.size_uncertain = draft.anonymous = true;
}

}  // namespace

// The default, 10 ms, would run out during the scenario.
void lengthen_scheduled_keep_alive(Draft& draft, PoolPlan& pool) {
  if (pool.kind != "scheduled" || pool.keep_alive_ms == kHourMs) return;
  pool.keep_alive_ms = kHourMs;
  set_value(draft, pool, "keep_alive_ms", kHourMs);
}

void resize(Draft& draft, PoolPlan& pool) {
  if (can_reconfigure(draft, pool)) (draft.dice.percent(60) ? set_core : set_max)(draft, pool);
}

void change_timeouts(Draft& draft, PoolPlan& pool) {
  if (!can_reconfigure(draft, pool)) return;
  lengthen_scheduled_keep_alive(draft, pool);
  // With a keep-alive of zero, a scheduled pool's last worker spins until its timers are due.
  if (pool.is_scheduled() || draft.dice.percent(40)) {
    const bool allow = draft.dice.percent(70);
    if (allow) wake_idle_workers(draft, pool);
    pool.core_timeout = allow && pool.keep_alive_ms > 0;
    return set_value(draft, pool, "allow_core_timeout", allow);
  }
  const int keep_alive_ms = draft.dice.one_of({0, 0, 0, kHourMs, kHourMs, -1});
  if (keep_alive_ms > 0 || (keep_alive_ms == 0 && !pool.core_timeout)) {
    if (keep_alive_ms < pool.keep_alive_ms) wake_idle_workers(draft, pool);
    pool.keep_alive_ms = keep_alive_ms;
  }
  set_value(draft, pool, "keep_alive_ms", keep_alive_ms);
}

void change_timer_policy(Draft& draft, PoolPlan& pool) {
  const char* setting = draft.dice.one_of(
      {"remove_on_cancel", "run_delayed_after_shutdown", "run_periodic_after_shutdown"});
  const bool by_default = std::string_view(setting) == "run_delayed_after_shutdown";
  set_value(draft, pool, setting, draft.dice.percent(75) != by_default);
}

void change_policy(Draft& draft, PoolPlan& pool) {
  if (!pool.is_manageable()) return;
  if (pool.is_scheduled() && draft.dice.percent(80)) {
    change_timer_policy(draft, pool);
  } else if (draft.dice.percent(30)) {
    pool.names_uncertain = true;
    set_value(draft, pool, "factory", "renamed" + std::to_string(draft.scenario["steps"].size()));
  } else if (!pool.handler_blocks) {
    pool.policy = choose_policy(draft, pool);
    set_value(draft, pool, "policy", pool.policy);
  }
}

void prestart(Draft& draft, PoolPlan& pool) {
  if (!pool.is_manageable() || pool.size_uncertain) return;
  // The loop must not meet a worker that leaves.
  const bool can_start_all =
      !pool.shut_down && !draft.has_death && (pool.handed == 0 || draft.tolerates_disorder());
  const bool all = can_start_all && draft.dice.percent(30);
  start_workers(draft, pool, all ? pool.core : 1);
  draft.call(pool.at(step_of(all ? "prestart_all_core_threads" : "prestart_core_thread")));
}

void shut_down(Draft& draft, PoolPlan& pool) {
  if (pool.must_stay_open) return;
  note_shutdown(draft, pool);
  if (draft.dice.percent(88)) return draft.call(pool.at(step_of("shutdown")));
  draft.on_new_thread(draft.recorded(pool.at(step_of("stop_gracefully", "timeout_ms", kHourMs))));
}

void stop_now(Draft& draft, PoolPlan& pool) {
  if (pool.must_stay_open) return;
  if (pool.may_be_crowded()) {
    if (!draft.tolerates_disorder()) return;
    draft.unordered = true;
  }
  // Its cancels would race with the interrupted task to deliver a completion.
  const bool gracefully = draft.theme != Theme::completion_service && draft.dice.percent(25);
  // Java returns undue timers in heap order, and whether the pool terminates in no time is a race.
  const bool result_is_certain =
      pool.undue < 2 && (!gracefully || pool.starts == 0 || draft.agent_occupies(pool));
  pool.shut_down = true;
  pool.has_returned_list = pool.has_returned_list || !gracefully;
  Draft::free_a_task(pool);
  Json step =
      pool.at(gracefully ? step_of("stop_gracefully", "timeout_ms", 0) : step_of("shutdown_now"));
  draft.on_any_thread(result_is_certain ? draft.recorded(std::move(step)) : std::move(step));
}

void after_stop(Draft& draft, PoolPlan& pool) {
  // Once only: a cancel that frees the thread running the list would race with it for the next.
  if (std::exchange(pool.has_returned_list, false)) {
    if (pool.undue < 2 && draft.dice.percent(50)) {
      draft.call(pool.at(step_of("run_returned")), true);
    } else {
      draft.call(pool.at(step_of("cancel_returned", "interrupt", draft.dice.percent(50))));
    }
  } else if (pool.shut_down || draft.dice.percent(40)) {
    const bool waits = draft.dice.percent(50);
    draft.call(pool.at(step_of("await_termination", "timeout_ms", waits ? kHourMs : 0)), waits);
  }
}

}  // namespace poolprobe::fuzz
