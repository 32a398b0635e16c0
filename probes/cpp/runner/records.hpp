// Everything that a run writes down. Guarded by the run's lock.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "juc/thread.hpp"
#include "runner/adapter.hpp"
#include "runner/outcome.hpp"
#include "runner/scenario_clock.hpp"

namespace poolprobe::runner {

class PoolSlot;

// The step that a thread is in.
struct Activity {
  const Json* step = nullptr;
  std::string place;  // such as "in task A"
};

// A thread that takes part in the scenario.
struct Actor {
  std::string name;
  std::optional<juc::Thread> thread;  // once it has started
  bool interrupt_on_start = false;
  Activity activity;
  ThreadTime time;
  std::vector<std::string> tasks;  // whose bodies it is in, the innermost last
  // The scenario's thread-local value, which only this thread touches. A thread_local would not do:
  // the explorer's threads share one.
  Json local;
};

struct TaskRecord {
  int runs = 0;
  std::string ran_on;
  Json outcome;
};

struct Timer {
  FuturePtr future;
  PoolSlot* pool;
  std::shared_ptr<ScenarioClock::Deadline> next_run;
};

struct StageRecord {
  StagePtr stage;
  const Json* step = nullptr;  // that made it
  std::vector<StagePtr> sources;
  // For the explorer.
  std::shared_ptr<int> calls = std::make_shared<int>();
  std::vector<Json> completed_with;  // by the steps that returned true
};

// A stage's timeout, or the delay before its function.
struct StageTimer {
  StagePtr stage;
  ScenarioClock::Deadline deadline;
};

struct Records {
  Json observations = Json::object();
  std::set<std::string> missing_fields;
  Json trace = Json::array();

  std::vector<std::string> started;
  std::map<std::string, TaskRecord> tasks;  // those that have started
  std::map<std::string, FuturePtr> futures;
  std::vector<Timer> timers;
  std::map<std::string, StageRecord> stages;
  std::vector<StagePtr> every_stage;  // also those whose names have been used again
  std::vector<StageTimer> stage_timers;
  std::vector<std::string> stage_calls;
  Json uncaught = Json::array();

  std::list<Actor> actors;
  std::map<std::string, Actor*> latest_actor_named;
  std::multiset<std::string> live_threads;
  std::size_t live_workers = 0;
  int race_threads = 0;
  bool failed_a_start_on_purpose = false;
  std::map<const Json*, int> hook_matches;
};

}  // namespace poolprobe::runner
