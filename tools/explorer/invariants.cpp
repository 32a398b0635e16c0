#include "tools/explorer/invariants.hpp"

#include <algorithm>

#include "model/language.hpp"
#include "tools/explorer/stage_invariants.hpp"

namespace poolprobe::explorer {

using runner::Fate;
using runner::Json;

namespace {

void collect_words(const Json& value, std::set<std::string>& words) {
  if (!value.is_structured()) return;
  for (const auto& [key, member] : value.items()) {
    if (member.is_string() && (key == "do" || key == "on" || key == "policy"))
      words.insert(member.get<std::string>());
    collect_words(member, words);
  }
}

// The steps that threads are in, with where they stand.
std::vector<runner::Actor> busy_actors(runner::Run& run) {
  std::vector<runner::Actor> busy;
  run.with_records([&](runner::Records& records, auto&) {
    for (const runner::Actor& actor : records.actors) {
      if (actor.activity.step != nullptr) busy.push_back({actor.name, {}, false, actor.activity});
    }
  });
  return busy;
}

bool has_task_to_take(const juc::ThreadPoolExecutor& pool) {
  const std::optional<juc::TaskInfo> head = pool.get_queue().peek();
  if (!head || dynamic_cast<const juc::ScheduledThreadPoolExecutor*>(&pool) == nullptr) {
    return head.has_value();
  }
  return juc::ScheduledFuture<void>(head->future->juc_state()).get_delay() <= juc::Duration();
}

}  // namespace

Exemptions::Exemptions(const Json& scenario) {
  std::set<std::string> words;
  collect_words(scenario, words);
  const auto uses = [&](std::initializer_list<const char*> any) {
    return std::ranges::any_of(any, [&](const char* word) { return words.contains(word); });
  };
  const auto has_a_step_that = [&](model::Effect effect) {
    return std::ranges::any_of(words, [&](const std::string& word) {
      const model::Step* step = model::find_step(word);
      return step != nullptr && (step->effects & effect) != 0;
    });
  };
  // Hooks that throw out of offer or remove skip the pool's second look.
  const bool cuts_calls_short = uses({"after_offer", "before_remove"}) && uses({"throw", "await"});
  may_strand_tasks =
      uses({"new_thread"}) || has_a_step_that(model::kAddsToQueue) || cuts_calls_short;
  may_miss_termination =
      may_strand_tasks || has_a_step_that(model::kTakesFromQueue) || uses({"discard_oldest"});
  interrupts_by_hand = uses({"interrupt"});
  runs_tasks_by_hand = has_a_step_that(model::kRunsReturned);
}

void Invariants::note(Fate fate, const std::string& task) {
  Account& account = accounts_[task];
  account.offered += fate == Fate::kOffered ? 1 : 0;
  account.ended += fate == Fate::kEnded ? 1 : 0;
  account.may_be_dropped += fate == Fate::kMayBeDropped || fate == Fate::kCancelled ? 1 : 0;
  account.cancels += fate == Fate::kCancelled ? 1 : 0;
  account.unaccountable = account.unaccountable || fate == Fate::kUnaccountable;
}

void Invariants::note_interrupted(const std::string& task) {
  const bool may_be_stopping = std::ranges::any_of(run_.slots(), [](auto& entry) {
    const auto& pool = static_cast<runner::JucPool&>(entry.second.pool());
    return pool.executor() != nullptr ? pool.executor()->get_run_state() >= juc::RunState::kStop
                                      : entry.second.pool().get("is_shutdown") == 1;
  });
  if (!may_be_stopping && !exempt_.interrupts_by_hand) interrupted_.insert(task);
}

void Invariants::find_pools() {
  for (auto& [key, slot] : run_.slots()) {
    if (auto* pool = static_cast<runner::JucPool&>(slot.pool()).executor()) {
      pools_.push_back({.slot = &slot, .pool = pool});
    } else {
      has_hidden_pool_ = true;
    }
  }
  found_pools_ = true;
}

Invariants::Violation Invariants::check_at_any_time() {
  for (Watched& watched : pools_) {
    const juc::RunState state = watched.pool->get_run_state();
    if (state < std::exchange(watched.state, state)) return "the pool's run state went backwards";
    watched.highest_max = std::max(watched.highest_max, watched.pool->get_maximum_pool_size());
    const int workers = watched.pool->get_worker_count();
    if (workers > std::exchange(watched.workers, workers) && workers > watched.highest_max) {
      return "the pool grew to " + std::to_string(workers) + " workers, past its maximum of " +
             std::to_string(watched.highest_max);
    }
    if (watched.slot->log().terminated_calls > 1) return "`terminated` ran twice";
  }
  return std::nullopt;
}

Invariants::Violation Invariants::check_when_settled() {
  if (!found_pools_) find_pools();
  if (Violation violation = check_at_any_time()) return violation;
  // A thread that is held in a hook has left the pool's work half done, perhaps under its lock.
  const bool held_in_a_hook = std::ranges::any_of(
      busy_actors(run_), [](auto& actor) { return actor.activity.place.ends_with(" hook"); });
  if (!held_in_a_hook) {
    for (Watched& watched : pools_) {
      watched.highest_max = watched.pool->get_maximum_pool_size();
      if (Violation violation = check_progress(watched)) return violation;
    }
  }
  if (Violation violation = check_waiters()) return violation;
  if (Violation violation = check_stages(run_, busy_actors(run_))) return violation;
  return check_accounts(held_in_a_hook);
}

Invariants::Violation Invariants::check_progress(const Watched& watched) const {
  const juc::ThreadPoolExecutor& pool = *watched.pool;
  const int active = pool.get_active_count();
  const bool is_empty = pool.get_queue().is_empty();
  if (pool.get_pool_size() > active && has_task_to_take(pool)) {
    return "a wake-up was lost: a worker sleeps while a task is queued";
  }
  if (!is_empty && pool.get_worker_count() == 0 && !exempt_.may_strand_tasks) {
    return "a queued task was left without a worker";
  }
  if (pool.is_terminating() && is_empty && active == 0 && !exempt_.may_miss_termination) {
    return "the pool is shut down and has nothing to do, but did not terminate";
  }
  if (pool.is_terminated() && active > 0) return "the pool terminated while a task was running";
  if (pool.is_terminated() && watched.slot->is_connected("terminated") &&
      watched.slot->log().terminated_calls == 0) {
    return "the pool terminated without calling `terminated`";
  }
  return std::nullopt;
}

Invariants::Violation Invariants::check_waiters() {
  for (const runner::Actor& actor : busy_actors(run_)) {
    const Json& step = *actor.activity.step;
    const std::string verb = step.at("do");
    const bool has_come =
        verb == "await_termination" ? run_.slot_of(step).pool().get("is_terminated") == 1
        : verb == "await"           ? run_.gate(step.at("gate")).get_count() == 0
        // With one future by that name, it must be the one that the thread waits for.
        : verb == "get" && step.contains("task")
            ? accounts_[step.at("task")].offered == 1 &&
                  !accounts_[step.at("task")].unaccountable &&
                  runner::state_name(*run_.future(step.at("task"))) != "pending"
            : false;
    if (has_come) return "a wake-up was lost: " + actor.name + " still waits in " + verb;
  }
  return std::nullopt;
}

Invariants::Violation Invariants::check_accounts(bool calls_in_flight) {
  std::map<std::string, int> queued;
  for (const Watched& watched : pools_) {
    for (const auto& task : watched.pool->get_queue().snapshot(juc::BlockingQueue::kAll)) {
      ++queued[run_.name_of(task.label.id)];
    }
  }
  for (const auto& [task, account] : accounts_) {
    if (interrupted_.contains(task) && account.may_be_dropped == 0) {
      return "an interrupt reached " + task + ", which nobody cancelled";
    }
    if (account.unaccountable || exempt_.runs_tasks_by_hand) continue;
    const int found = account.ended + queued[task];
    if (found > account.offered) return "task " + task + " ended in more than one way";
    // A scheduled pool's shutdown cancels futures by itself.
    const runner::FuturePtr future = run_.find_future(task);
    const bool cancelled = future && future->state() == runner::Future::State::kCancelled;
    // With one future by that name, it must be the one that was cancelled.
    if (account.offered == 1 && account.cancels > (cancelled ? 1 : 0))
      return "a cancel of " + task + " returned true, but did not cancel it";
    if (found + account.may_be_dropped < account.offered && !cancelled && !calls_in_flight &&
        !has_hidden_pool_) {
      return "task " + task + " was lost: not run, rejected, dropped, removed, returned or queued";
    }
  }
  return std::nullopt;
}

}  // namespace poolprobe::explorer
