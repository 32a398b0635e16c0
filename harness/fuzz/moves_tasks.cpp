#include "harness/fuzz/moves.hpp"

namespace poolprobe::fuzz {
namespace {

bool has_future(const TaskPlan& task) { return task.has_future; }

// Either form of a call that waits: at once with no time, or on a thread of its own.
void wait_or_look(Draft& draft, Json step) {
  const int form = draft.dice.between(1, 4);
  if (form > 1) step["timeout_ms"] = form == 2 ? kHourMs : 0;
  draft.call(std::move(step), form <= 2);
}

void free_any_task(Draft& draft) {
  for (PoolPlan& pool : draft.pools) Draft::free_a_task(pool);
}

}  // namespace

void open_gate(Draft& draft, PoolPlan& /*pool*/) {
  std::vector<Gate>& gates = draft.closed_gates;
  if (draft.agent_gate > 0 && draft.dice.percent(15)) {
    Draft::free_a_task(draft.pools.front());
    draft.on_main(step_of("open", "gate", agent_gate_name(std::exchange(draft.agent_gate, 0))));
  } else if (!gates.empty()) {
    // The oldest is the likeliest to hold a running task.
    Gate& chosen = draft.dice.percent(50) ? gates.front() : draft.dice.one_of(gates);
    const Gate gate = chosen;
    gates.erase(gates.begin() + (&chosen - gates.data()));
    Draft::free_a_task(*gate.pool);
    draft.on_main(step_of("open", "gate", gate.name));
  }
}

void use_semaphore(Draft& draft, PoolPlan& /*pool*/) {
  Json step = step_of("release", "semaphore", "permits");
  if (draft.dice.percent(25)) step.update({{"do", "acquire"}, {"timeout_ms", 0}});
  draft.call(std::move(step));
}

void cancel_future(Draft& draft, PoolPlan& /*pool*/) {
  const TaskPlan* task = draft.some_task(has_future);
  if (task == nullptr) return;
  Draft::free_a_task(*task->pool);
  draft.call({{"do", "cancel"}, {"task", task->name}, {"interrupt", draft.dice.percent(55)}});
}

void use_future(Draft& draft, PoolPlan& /*pool*/) {
  const TaskPlan* task = draft.some_task(has_future);
  if (task == nullptr) return;
  if (task->is_timer && draft.dice.percent(40)) {
    draft.call({{"do", "get_delay"}, {"task", task->name}, {"unit_ms", kHourMs}});
  } else if (!task->is_periodic && draft.dice.percent(20)) {
    Draft::free_a_task(*task->pool);
    draft.call({{"do", "run"}, {"task", task->name}, {"future", true}}, task->held);
  } else {
    wait_or_look(draft, step_of("get", "task", task->name));
  }
}

void remove_task(Draft& draft, PoolPlan& pool) {
  const TaskPlan* task = draft.some_task(
      [&pool](const TaskPlan& each) { return each.pool == &pool && !each.is_pinned; });
  if (task == nullptr || !pool.is_manageable()) return;
  if (draft.dice.percent(30)) return draft.call(pool.at(step_of("purge")));
  Json step = step_of(draft.dice.one_of({"remove", "remove", "queue_remove"}), "task", task->name);
  step["future"] = task->has_future && draft.dice.percent(85);
  draft.call(pool.at(std::move(step)));
}

void read_queue(Draft& draft, PoolPlan& pool) {
  if (!pool.is_manageable()) return;
  draft.call(
      pool.at(draft.dice.one_of({step_of("peek"), step_of("poll"), step_of("poll", "timeout_ms", 0),
                                 step_of("drain"), step_of("drain", "limit", 1)})));
}

void await_queue(Draft& draft, PoolPlan& pool) {
  if (!pool.has_plain_queue() || pool.core == 0) return;
  draft.call(pool.at(draft.dice.one_of({step_of("take"), step_of("poll", "timeout_ms", kHourMs)})),
             true);
}

void take_completion(Draft& draft, PoolPlan& pool) {
  Json step = pool.at(step_of("completion_poll"));
  if (draft.dice.percent(50)) return draft.call(std::move(step));
  if (draft.dice.percent(50)) return draft.call(pool.at(step_of("completion_take")), true);
  step["timeout_ms"] = kHourMs;
  draft.call(std::move(step), true);
}

void interrupt_thread(Draft& draft, PoolPlan& pool) {
  Dice& dice = draft.dice;
  std::vector<std::string> threads = draft.interruptible_threads;
  for (int i = 1; i <= pool.named_workers && !draft.anonymous; ++i) {
    threads.push_back(pool.worker_stem() + "-" + std::to_string(i));
  }
  if (threads.empty() || dice.percent(30)) {
    draft.call(
        step_of(dice.one_of({"interrupt", "interrupt", "is_interrupted", "clear_interrupt"})));
  } else {
    free_any_task(draft);
    draft.on_main(step_of("interrupt", "thread", dice.one_of(threads)));
  }
}

}  // namespace poolprobe::fuzz
