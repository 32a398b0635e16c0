#include "c/foreign_pool.hpp"

#include <limits>

#include "c/objects.hpp"

namespace poolprobe::foreign {
namespace {

using runner::FuturePtr;
using runner::Job;
using runner::JobId;
using runner::Timeout;

// The way to the subject's handler, for calls on one pool.
struct Line {
  poolprobe_handler handler = nullptr;
  void* data = nullptr;
  std::int64_t pool = 0;  // the subject's number for it

  // None if the subject does not know the call. Throws what the reply says that the pool threw.
  std::optional<Values> try_call(const std::string& name, Values arguments = {}) const {
    arguments.origin = "the arguments of " + name;
    arguments.add("pool", pool);
    Values reply;
    reply.origin = "the reply to " + name;
    if (handler(data, name.c_str(), &arguments, &reply) == 0) return std::nullopt;
    if (reply.has("unsupported")) throw runner::Unsupported(reply.text("unsupported"));
    if (const std::exception_ptr exception = exception_in(reply)) std::rethrow_exception(exception);
    return reply;
  }

  Values call(const std::string& name, Values arguments = {}) const {
    std::optional<Values> reply = try_call(name, std::move(arguments));
    if (!reply) throw runner::Unsupported(name);
    return std::move(*reply);
  }

  std::int64_t integer(const std::string& name, Values arguments = {}) const {
    return call(name, std::move(arguments)).integer("result");
  }
};

Values with_timeout(Timeout timeout, Values arguments = {}) {
  if (timeout) arguments.add("timeout_ns", timeout->nanos());
  return arguments;
}

Values with_job(Job job, Values arguments = {}) {
  arguments.add("task", job.id);
  arguments.add("priority", job.priority);
  arguments.add("job", lend_job(std::move(job)));
  return arguments;
}

Values with_jobs(std::vector<Job> jobs, Values arguments) {
  for (Job& job : jobs) arguments = with_job(std::move(job), std::move(arguments));
  return arguments;
}

Values with_limit(std::size_t limit) {
  constexpr std::size_t kLargest = std::numeric_limits<std::int64_t>::max();
  return {{"limit", static_cast<std::int64_t>(std::min(limit, kLargest))}};
}

std::vector<std::int64_t> results_in(const Values& reply) {
  std::vector<std::int64_t> results(reply.count("result"));
  for (std::size_t i = 0; i < results.size(); ++i) results[i] = reply.integer("result", i);
  return results;
}

std::optional<std::int64_t> result_in(const std::optional<Values>& reply) {
  if (!reply || !reply->has("result")) return std::nullopt;
  return reply->integer("result");
}

class ForeignFuture final : public runner::Future {
 public:
  ForeignFuture(const Line& line, std::int64_t number) : line_(line), number_(number) {}

  // `future` is null, or came from a ForeignPool.
  static Values with(const Future* future, Values arguments = {}) {
    if (future != nullptr)
      arguments.add("future", static_cast<const ForeignFuture*>(future)->number_);
    return arguments;
  }

  std::optional<std::string> get(Timeout timeout) override {
    const Values reply = line_.call("future_get", with(this, with_timeout(timeout)));
    return reply.has("result") ? std::optional(reply.text("result")) : std::nullopt;
  }

  State state() override {
    const std::string name = line_.call("future_state", with(this)).text("result");
    if (name == "pending") return State::kPending;
    if (name == "done") return State::kDone;
    if (name == "failed") return State::kFailed;
    if (name == "cancelled") return State::kCancelled;
    misuse(name + " is not a future's state");
  }

  bool cancel(bool interrupt) override {
    return line_.integer("future_cancel", with(this, {{"interrupt", interrupt ? 1 : 0}})) != 0;
  }
  void run() override { line_.call("future_run", with(this)); }
  juc::Duration delay() override {
    return std::chrono::nanoseconds(line_.integer("future_delay", with(this)));
  }

 private:
  const Line line_;
  const std::int64_t number_;
};

class ForeignPool final : public runner::Pool {
 public:
  ForeignPool(const Line& line, runner::Context& context) : line_(line) {
    const auto requeue = [this](std::int64_t rejected, Timeout timeout) {
      return line_.integer("requeue", with_timeout(timeout, {{"rejected", rejected}})) != 0;
    };
    line_.pool = line_.integer("create", {{"context", lend_context(context, requeue)}});
  }

  ~ForeignPool() override {
    try {
      line_.try_call("destroy");
    } catch (...) {
      // Ignored: the answer is complete by now.
    }
  }

  void execute(Job job) override { line_.call("execute", with_job(std::move(job))); }
  void shutdown() override { line_.call("shutdown"); }

  std::optional<std::int64_t> get(const std::string& field) override {
    return result_in(line_.try_call("get", {{"field", field}}));
  }
  std::optional<std::vector<JobId>> queued(std::size_t limit) override {
    const std::optional<Values> reply = line_.try_call("queued", with_limit(limit));
    return reply ? std::optional(results_in(*reply)) : std::nullopt;
  }

  std::vector<JobId> shutdown_now() override { return results_in(line_.call("shutdown_now")); }
  bool await_termination(juc::Duration timeout) override {
    return line_.integer("await_termination", with_timeout(timeout)) != 0;
  }
  Stopped stop_gracefully(juc::Duration timeout) override {
    const Values reply = line_.call("stop_gracefully", with_timeout(timeout));
    return {.terminated = reply.integer("terminated") != 0, .never_started = results_in(reply)};
  }
  int cancel_returned(bool interrupt) override {
    return static_cast<int>(line_.integer("cancel_returned", {{"interrupt", interrupt ? 1 : 0}}));
  }
  void run_returned() override { line_.call("run_returned"); }

  FuturePtr submit(Job job) override { return future_from("submit", with_job(std::move(job))); }
  FuturePtr make_future(Job job, std::function<void()> done) override {
    return future_from("make_future",
                       with_job(std::move(job), {{"done", lend_action(std::move(done))}}));
  }
  void execute_future(runner::Future& future) override {
    line_.call("execute_future", ForeignFuture::with(&future));
  }
  std::vector<FuturePtr> invoke_all(std::vector<Job> jobs, Timeout timeout) override {
    const Values reply =
        line_.call("invoke_all", with_jobs(std::move(jobs), with_timeout(timeout)));
    std::vector<FuturePtr> futures;
    for (const std::int64_t number : results_in(reply))
      futures.push_back(std::make_shared<ForeignFuture>(line_, number));
    return futures;
  }
  std::string invoke_any(std::vector<Job> jobs, Timeout timeout) override {
    return line_.call("invoke_any", with_jobs(std::move(jobs), with_timeout(timeout)))
        .text("result");
  }
  FuturePtr completion_submit(Job job) override {
    return future_from("completion_submit", with_job(std::move(job)));
  }
  std::optional<JobId> completion_poll(Timeout timeout) override {
    return result_in(line_.call("completion_poll", with_timeout(timeout)));
  }

  FuturePtr schedule(Job job, juc::Duration delay) override {
    return future_from("schedule", with_job(std::move(job), {{"delay_ns", delay.nanos()}}));
  }
  FuturePtr schedule_at_fixed_rate(Job job, juc::Duration delay, juc::Duration period) override {
    return periodic("schedule_at_fixed_rate", std::move(job), delay, period);
  }
  FuturePtr schedule_with_fixed_delay(Job job, juc::Duration delay, juc::Duration period) override {
    return periodic("schedule_with_fixed_delay", std::move(job), delay, period);
  }

  bool prestart_core_thread() override { return line_.integer("prestart_core_thread") != 0; }
  int prestart_all_core_threads() override {
    return static_cast<int>(line_.integer("prestart_all_core_threads"));
  }
  void set(const std::string& key, std::int64_t value) override {
    if (!line_.try_call("set", {{"key", key}, {"value", value}})) Pool::set(key, value);
  }
  void set_policy(const std::string& policy) override {
    line_.call("set_policy", {{"policy", policy}});
  }
  void set_factory(runner::ThreadMaker factory) override {
    line_.call("set_factory", {{"factory", lend_factory(std::move(factory))}});
  }

  bool remove(JobId job, runner::Future* future) override {
    return line_.integer("remove", ForeignFuture::with(future, {{"task", job}})) != 0;
  }
  bool queue_remove(JobId job, runner::Future* future) override {
    return line_.integer("queue_remove", ForeignFuture::with(future, {{"task", job}})) != 0;
  }
  void purge() override { line_.call("purge"); }
  bool offer(Job job, Timeout timeout) override {
    return line_.integer("offer", with_job(std::move(job), with_timeout(timeout))) != 0;
  }
  std::optional<JobId> poll(Timeout timeout) override {
    return result_in(line_.call("poll", with_timeout(timeout)));
  }
  std::vector<JobId> drain(std::size_t limit) override {
    return results_in(line_.call("drain", with_limit(limit)));
  }

 private:
  FuturePtr future_from(const std::string& name, Values arguments) const {
    return std::make_shared<ForeignFuture>(line_, line_.integer(name, std::move(arguments)));
  }

  FuturePtr periodic(const std::string& name, Job job, juc::Duration delay,
                     juc::Duration period) const {
    return future_from(name, with_job(std::move(job), {{"delay_ns", delay.nanos()},
                                                       {"period_ns", period.nanos()}}));
  }

  const std::shared_ptr<void> lease_ = lease_handles();
  Line line_;
};

}  // namespace

runner::PoolMaker pools_behind(poolprobe_handler handler, void* data) {
  return [line = Line{handler, data}](runner::Context& context) {
    return std::make_unique<ForeignPool>(line, context);
  };
}

}  // namespace poolprobe::foreign
