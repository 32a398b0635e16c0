// What you implement to run the scenarios on a C++ pool of your own. See docs/adapters.md.
//
// An adapter maps calls; it does not add behaviour. Whatever it leaves out makes a scenario
// unsupported, or a field missing. Throw juc's exceptions where your pool throws its equivalents.
#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "juc/duration.hpp"
#include "juc/exceptions.hpp"

namespace juc {
class ScheduledExecutorService;
}

namespace poolprobe::runner {

// Thrown for what the pool has no equivalent of. `what` completes "the pool has no ...".
struct Unsupported : std::runtime_error {
  explicit Unsupported(const std::string& what) : runtime_error("the pool has no " + what) {}
};

using JobId = std::int64_t;

// A scenario's task. Calling it runs the body, and returns the value for its future.
struct Job {
  JobId id = 0;  // the same each time that the scenario names this task
  std::int64_t priority = 0;
  std::function<std::string()> body;

  std::string operator()() const { return body(); }
};

// No timeout means the untimed form of a call.
using Timeout = std::optional<juc::Duration>;

class Future {
 public:
  enum class State { kPending, kDone, kFailed, kCancelled };

  virtual ~Future() = default;
  // None for a periodic task, which has no value.
  virtual std::optional<std::string> get(Timeout timeout) = 0;
  virtual State state() = 0;
  virtual bool cancel(bool interrupt);
  virtual void run();
  virtual juc::Duration delay();
};

using FuturePtr = std::shared_ptr<Future>;

// A stage's value: a text, or Java's null.
using StageValue = std::optional<std::string>;

// A CompletableFuture. The methods are the scenario's steps of the same names.
class Stage {
 public:
  virtual ~Stage() = default;
  virtual bool complete(const std::string& value) = 0;
  virtual bool complete_exceptionally(std::exception_ptr failure) = 0;
  virtual bool cancel(bool interrupt) = 0;
  virtual StageValue get(Timeout timeout) = 0;
  virtual StageValue join() = 0;
  virtual StageValue get_now(const StageValue& if_absent) = 0;
  virtual void or_timeout(juc::Duration timeout) = 0;
  virtual void complete_on_timeout(const std::string& value, juc::Duration timeout) = 0;

  virtual bool is_done() = 0;
  // As `handle` would get it. Null unless it has failed.
  virtual std::exception_ptr failure() = 0;
};

using StagePtr = std::shared_ptr<Stage>;

// What the step `stage` asks for.
struct StageOrder {
  using Argument = std::variant<StageValue, std::exception_ptr>;

  std::string op;
  std::vector<StagePtr> sources;
  bool is_async = false;
  Timeout delay;  // of a delayed executor
  JobId id = 0;   // of the function, as for a Job
  std::int64_t priority = 0;
  // Give it the function's arguments. It runs the body, and returns the function's value.
  std::function<std::string(const std::vector<Argument>&)> call;
  std::function<StagePtr()> returned;  // by a compose op, once `call` has returned
};

// One thread from the scenario's factory. It counts as live until this object is destroyed.
class WorkerThread {
 public:
  virtual ~WorkerThread() = default;
  virtual std::string name() const = 0;
  virtual bool must_fail_to_start() const = 0;
  // Call these on the thread itself: one first of all, the other if an exception ends it.
  virtual void enter() = 0;
  virtual void uncaught(const std::exception_ptr& exception) = 0;
};

// Call it for each thread that the pool makes. Null if the scenario refuses the thread.
using ThreadMaker = std::function<std::shared_ptr<WorkerThread>()>;

// The scenario's side of one pool. It outlives the pool, and notes what the constructor asks for:
// a scenario that needs a setting or a hook which was not asked for is unsupported.
class Context {
 public:
  virtual ~Context() = default;

  virtual std::string kind() = 0;
  virtual int core() = 0;
  virtual int max() = 0;
  virtual juc::Duration keep_alive() = 0;
  virtual bool allow_core_timeout() = 0;
  virtual std::string queue() = 0;
  virtual std::optional<int> capacity() = 0;
  virtual bool fair() = 0;
  virtual std::string policy() = 0;

  // Each of these returns a function for the pool to call at that point.
  virtual ThreadMaker thread_factory() = 0;
  virtual std::function<void(JobId)> before_execute() = 0;
  virtual std::function<void(JobId, const std::exception_ptr&)> after_execute() = 0;
  virtual std::function<void()> terminated() = 0;
  virtual std::function<bool(JobId)> before_offer() = 0;  // false: refuse the offer
  virtual std::function<void(JobId)> after_offer() = 0;
  virtual std::function<void(JobId)> before_remove() = 0;
  // For a worker that is no longer active, before it asks for its next task. Unlike the others it
  // is empty if the scenario has no such hook, so that a pool can keep a shorter way to that task.
  virtual std::function<void()> before_take() = 0;
  // The handler for the policy `custom`. `requeue` puts the rejected object in the queue.
  using Requeue = std::function<bool(Timeout)>;
  virtual std::function<void(JobId, bool is_future, const Requeue&)> rejected() = 0;
  // For stages' timeouts and delays. The scenario's pools share it, and its thread is named timer.
  virtual juc::ScheduledExecutorService& stage_scheduler() = 0;

  // For the explorer's accounts: the pool's policy may drop this task.
  virtual void may_drop(JobId job) = 0;
};

// The methods are the scenario's steps of the same names. Any thread may call them.
class Pool {
 public:
  struct Stopped {
    bool terminated = false;
    std::vector<JobId> never_started;
  };

  // Runs after every gate is open and shutdown_now (or else shutdown) has been called.
  virtual ~Pool() = default;

  virtual void execute(Job job) = 0;
  virtual void shutdown() = 0;

  // A field such as "pool_size" or "is_shutdown" (0 or 1); none if the pool has no such getter.
  virtual std::optional<std::int64_t> get(const std::string& field);
  // The first `limit` queued tasks; none if the pool cannot show them.
  virtual std::optional<std::vector<JobId>> queued(std::size_t limit);

  virtual std::vector<JobId> shutdown_now();
  virtual bool await_termination(juc::Duration timeout);
  virtual Stopped stop_gracefully(juc::Duration timeout);
  virtual int cancel_returned(bool interrupt);
  virtual void run_returned();

  virtual FuturePtr submit(Job job);
  virtual FuturePtr make_future(Job job, std::function<void()> done);
  virtual void execute_future(Future& future);
  virtual std::vector<FuturePtr> invoke_all(std::vector<Job> jobs, Timeout timeout);
  virtual std::string invoke_any(std::vector<Job> jobs, Timeout timeout);
  virtual FuturePtr completion_submit(Job job);
  // Without a timeout neither this nor poll waits; `take` passes Duration::forever().
  virtual std::optional<JobId> completion_poll(Timeout timeout);

  virtual FuturePtr schedule(Job job, juc::Duration delay);
  virtual FuturePtr schedule_at_fixed_rate(Job job, juc::Duration delay, juc::Duration period);
  virtual FuturePtr schedule_with_fixed_delay(Job job, juc::Duration delay, juc::Duration period);

  virtual StagePtr make_stage(const StageOrder& order);

  virtual bool prestart_core_thread();
  virtual int prestart_all_core_threads();
  // A key of the step `set` whose value is a number, or a boolean as 0 or 1.
  virtual void set(const std::string& key, std::int64_t value);
  virtual void set_policy(const std::string& policy);
  virtual void set_factory(ThreadMaker factory);

  // These two remove `future` if there is one, and otherwise the task itself.
  virtual bool remove(JobId job, Future* future);
  virtual bool queue_remove(JobId job, Future* future);
  virtual void purge();
  virtual bool offer(Job job, Timeout timeout);
  virtual std::optional<JobId> poll(Timeout timeout);
  virtual std::vector<JobId> drain(std::size_t limit);
};

using PoolMaker = std::function<std::unique_ptr<Pool>(Context&)>;

struct SubjectOptions {
  // For a pool whose workers poll: how long nothing must happen before a step counts as settled.
  std::chrono::milliseconds quiet_period{0};
  // For a runtime with a global lock, such as Python's: takes the lock and releases it. A thread
  // that waits for that lock is then never taken to be at rest.
  std::function<void()> pass_global_lock;
  // What the pool lacks by design, such as "interruption". Every answer repeats it.
  std::vector<std::string> lacks;
};

// The whole of a subject's main(): runs `PROGRAM FILE`, or `PROGRAM --serve`.
int subject_main(int argc, char** argv, const PoolMaker& make_pool,
                 const SubjectOptions& options = {});

template <class Adapter>
int subject_main(int argc, char** argv, const SubjectOptions& options = {}) {
  return subject_main(
      argc, argv, [](Context& context) { return std::make_unique<Adapter>(context); }, options);
}

}  // namespace poolprobe::runner
