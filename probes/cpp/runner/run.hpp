// One run of one scenario: plays its steps on a pool and writes down what happens.
//
// It holds no pool logic. Its lock guards only its own records, and is never held across a call to
// the pool or to anything else that could block.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "juc/scheduled_thread_pool_executor.hpp"
#include "juc/synchronizers.hpp"
#include "runner/environment.hpp"
#include "runner/pool_slot.hpp"
#include "runner/records.hpp"
#include "runner/scenario_clock.hpp"

namespace poolprobe::runner {

// Where a list of steps is being run.
struct Scope {
  std::string place;
  bool repeats = false;  // in a task or a hook, where `as` holds a list
  int run = 0;           // of a task's body
  const Context::Requeue* requeue = nullptr;
  enum { kGoOn, kRefused, kFailStart } verdict = kGoOn;
};

class Run {
 public:
  // All three must outlive the run.
  Run(const Json& scenario, const PoolMaker& make_pool, Environment& environment);
  ~Run();

  // These three are for the thread named main, in this order.
  void play();
  // Freezes the records, and returns them as a probe's answer.
  Json answer();
  void clean_up();

  // For a supervisor. Changes whenever any thread begins or ends a step.
  std::uint64_t progress() const { return progress_; }
  bool main_is_in_a_step();
  bool clock_awaits_settling();
  // Every thread was found blocked, at that progress. If that still stands, a sleep may end.
  void note_settled(std::uint64_t at_progress);
  bool expects_time_to_help();
  std::string describe_waits();

  // For steps, fields and pool slots.
  Environment& environment() const { return environment_; }
  const Json& scenario() const { return scenario_; }
  // `action` gets the records and the clock, and must not block.
  template <class Action>
  auto with_records(Action action) {
    const std::lock_guard lock(mutex_);
    return action(records_, clock_);
  }
  [[noreturn]] void fail(const std::string& reason) const;

  PoolSlot& slot_of(const Json& step);
  std::map<std::string, PoolSlot>& slots() { return slots_; }
  juc::CountDownLatch& gate(const std::string& name) { return gates_.at(name); }
  std::map<std::string, juc::Semaphore>& semaphores() { return semaphores_; }

  JobId id_of(const std::string& task) const { return task_ids_.at(task); }
  const std::string& name_of(JobId job) const { return task_names_.at(job); }
  Json names_of(const std::vector<JobId>& jobs) const;
  Job job(const std::string& task);
  FuturePtr find_future(const std::string& task);
  // An error if the task has none yet.
  FuturePtr future(const std::string& task);
  void remember_future(const std::string& task, FuturePtr future);

  Actor& self();
  // Registers a thread that is about to start. It is live until the result is destroyed.
  std::shared_ptr<Actor> enlist(const std::string& name, bool is_worker);
  void become(Actor& actor);
  juc::ScheduledExecutorService& stage_scheduler() { return *stage_scheduler_; }
  void spawn(const std::string& name, std::function<void()> body);
  void record_uncaught(const std::exception_ptr& exception);

  // A step or a pool's constructor threw this. Ends the run if the system refused a thread.
  void end_if_short_of_threads(const std::exception_ptr& exception);
  void sleep(juc::Duration length);

  void run_steps(const Json& steps, Scope& scope);
  // Runs the hooks on `point`. `pool` and `task` are null for a point that has none.
  void run_hooks(const std::string& point, const PoolSlot* pool, const std::string* task,
                 Scope& scope);

 private:
  void collect_names(const Json& steps);
  void make_stage_scheduler();
  bool construct_pools();
  std::string run_body(const std::string& task);
  void run_step(const Json& step, Scope& scope);
  Json perform_timed(const Json& step, Scope& scope);
  void advance_clock(Actor& actor);
  void end_if_void();
  // For a thread that is not among the field `threads`.
  void become_unlisted(const std::string& name);

  const Json& scenario_;
  const PoolMaker& make_pool_;
  Environment& environment_;

  // Fixed before the first step.
  std::map<std::string, JobId> task_ids_;
  std::vector<std::string> task_names_;
  std::map<std::string, juc::CountDownLatch> gates_;
  std::map<std::string, juc::Semaphore> semaphores_;
  // By point, then by task, where "" stands for any. A pattern may have made one for each of
  // thousands.
  std::map<std::string, std::map<std::string, std::vector<const Json*>>> hooks_;
  std::map<std::string, PoolSlot> slots_;  // the main pool's key is ""
  Actor* main_ = nullptr;
  std::unique_ptr<juc::ScheduledThreadPoolExecutor> stage_scheduler_;  // if any step names a stage

  std::atomic<bool> frozen_{false};
  std::atomic<std::uint64_t> progress_{0};

  struct RecordsMutex : std::mutex {
    explicit RecordsMutex(Environment& told) : environment(told) {}
    void lock() {
      std::mutex::lock();
      environment.records_used();
    }
    Environment& environment;
  } mutex_{environment_};
  std::string unsupported_;  // why the pools cannot be made as the scenario wants
  Records records_;
  ScenarioClock clock_;
};

// Does what one step says, and returns its result. In steps.cpp.
Json perform(Run& run, const Json& step, Scope& scope);

// In fields.cpp.
Json observe(Run& run, PoolSlot& slot, const Json& fields);
Json trace_frame(Run& run);
std::string state_name(Future& future);

// In stage_steps.cpp.
Json stage_states(Run& run);
bool has_stage_timer_to_come(Run& run);

}  // namespace poolprobe::runner
