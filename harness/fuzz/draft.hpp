// A plain scenario being generated, and what is certain about its state. No wait in it runs out.
//
// The generator holds no model of a pool, only bounds that are safe for any correct one. With them
// it keeps three rules, so that a scenario has one answer:
// 1. Main never blocks. A step that might is given a thread of its own.
// 2. A step sets at most one thread going whose actions are observed. So each task that waits has
//    a gate of its own, and only the agent, which stops again after each step, calls into a pool.
// 3. Where a step must set several going, all orders lead to the same counts, and the fields that
//    could tell the orders apart are not observed from then on.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "harness/fuzz/sheet.hpp"

namespace poolprobe::fuzz {

inline constexpr int kUnbounded = std::numeric_limits<int>::max();

// Features that are safe alone but race with one another. A scenario has one of them.
enum class Theme {
  plain,
  failing_factory,
  refusing_queue,
  pinned_submitters,  // held inside execute by hooks
  blocking_queue_calls,
  bursts,  // invoke_all and invoke_any of several tasks
  completion_service,
  semaphore,
  watching_hooks,
  timers,  // only makes a scheduled pool certain
};

struct PoolPlan {
  std::string key;  // empty for the main pool
  std::string kind;
  std::string queue = "linked";
  std::string policy = "abort";
  int core = 1;
  int max = 1;
  int capacity = kUnbounded;
  int keep_alive_ms = kHourMs;
  bool core_timeout = false;

  // Upper bounds.
  int handed = 0;   // tasks
  int undue = 0;    // timers
  int starts = 0;   // calls that can have added a worker
  int ceiling = 1;  // workers that the sizes have ever allowed
  int idle = 0;     // workers without a task

  int named_workers = 0;         // NAME-1 to NAME-n certainly exist
  bool names_uncertain = false;  // of further workers
  bool all_held = true;          // no task can end without a further step
  bool handler_blocks = false;
  bool must_stay_open = false;
  bool shut_down = false;
  bool has_returned_list = false;
  bool size_uncertain = false;

  bool is_scheduled() const { return kind.ends_with("scheduled"); }
  bool is_manageable() const { return !kind.starts_with("single"); }
  bool has_execution_hooks() const { return kind == "thread_pool" || kind == "scheduled"; }
  bool has_plain_queue() const { return is_manageable() && !is_scheduled(); }
  bool may_be_crowded() const { return std::min(ceiling, starts) > 1; }
  std::string worker_stem() const { return key.empty() ? "worker" : key; }

  // `step`, directed at this pool.
  Json at(Json step) const;
};

struct TaskPlan {
  std::string name;
  PoolPlan* pool = nullptr;
  bool held = false;  // waits for a gate or a permit
  bool has_future = false;
  bool is_timer = false;
  bool is_periodic = false;
  bool is_repeatable = false;  // may be executed again
  bool is_pinned = false;      // naming it in a call could block main
};

struct Gate {
  std::string name;
  PoolPlan* pool = nullptr;
};

struct Draft : Sheet {
  using Sheet::Sheet;

  Theme theme = Theme::plain;
  std::deque<PoolPlan> pools;
  std::deque<TaskPlan> tasks;
  std::vector<Gate> closed_gates;
  std::vector<std::string> interruptible_threads;

  int agent_gate = 0;  // where the agent waits: a task, on the main pool, that takes steps for main
  bool has_death = false;       // a second dying worker could overtake the first
  bool anonymous = false;       // which worker does what is uncertain
  bool unordered = false;       // so is the order in which tasks started or ended
  bool factory_hooked = false;  // a call that needs a worker may not get one

  // Each adds a step of main, and after it a look at every field that is still certain.
  void on_main(Json step);
  std::string on_new_thread(Json step);  // returns the thread's name
  void on_any_thread(Json step);         // for a step that cannot block

  // Records `step`, and takes it where it may block and be interrupted if `may_block`.
  void call(Json step, bool may_block = false);

  // A new closed gate, and the recorded step that waits for it.
  Json wait_at_gate(const std::string& name, PoolPlan& pool);

  void add_hook(const PoolPlan& pool, Json hook);

  // Null if there is none.
  TaskPlan* some_task(const std::function<bool(const TaskPlan&)>& fits);

  bool certainly_accepts(const PoolPlan& pool) const;
  bool agent_occupies(const PoolPlan& pool) const { return agent_gate > 0 && pool.key.empty(); }

  // Whether nothing but the fields dropped by `unordered` shows the order of tasks.
  bool tolerates_disorder() const;

  // Notes that a task may have been set free, or taken away from the worker meant for it.
  static void free_a_task(PoolPlan& pool);
  void note_sizes(PoolPlan& pool) const;

 private:
  void observe(const PoolPlan& pool);
};

inline constexpr const char* kAgent = "agent";
std::string agent_gate_name(int number);
Json agent_wait(int number);

}  // namespace poolprobe::fuzz
