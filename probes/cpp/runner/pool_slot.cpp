#include "runner/pool_slot.hpp"

#include "runner/run.hpp"

namespace poolprobe::runner {

class PoolSlot::Worker final : public WorkerThread {
 public:
  Worker(PoolSlot& slot, const std::string& name, bool must_fail)
      : slot_(slot), actor_(slot.run_.enlist(name, /*is_worker=*/true)), must_fail_(must_fail) {}

  std::string name() const override { return actor_->name; }
  bool must_fail_to_start() const override { return must_fail_; }
  void enter() override { slot_.run_.become(*actor_); }

  void uncaught(const std::exception_ptr& exception) override {
    slot_.run_.record_uncaught(exception);
    Scope scope;
    slot_.run_.run_hooks("uncaught", &slot_, nullptr, scope);
  }

 private:
  PoolSlot& slot_;
  const std::shared_ptr<Actor> actor_;
  const bool must_fail_;
};

std::vector<double> PoolSlot::keep_alives() const {
  bool can_time_out = settings_.value("max", 0) > settings_.value("core", 0) ||
                      settings_.value("allow_core_timeout", false);
  std::vector<double> lengths{settings_.value("keep_alive_ms", 0.0)};
  for (const Json* step : set_steps_) {
    for (const char* key : {"core", "max", "keep_alive_ms", "allow_core_timeout"}) {
      can_time_out = can_time_out || step->contains(key);
    }
    lengths.push_back(step->value("keep_alive_ms", 0.0));
  }
  return can_time_out ? lengths : std::vector<double>();
}

void PoolSlot::construct(const PoolMaker& make_pool) {
  try {
    pool_ = make_pool(*this);
  } catch (const Unsupported&) {
    throw;
  } catch (...) {
    // A refusal is an answer even if it came before the other settings were read.
    if (!settings_.contains("as")) require_settings();
    throw;
  }
  require_settings();
  require_hooks();
}

Pool& PoolSlot::pool() const {
  if (!has_pool()) run_.fail("a hook uses the pool while its constructor is still running");
  return *pool_;
}

void PoolSlot::ask_for(const std::string& name) {
  if (!has_pool()) asked_for_.insert(name);
}

// A pool that reads no setting is taken to have Java's plainest form: fixed size, unbounded queue.
void PoolSlot::require_settings() const {
  const auto require = [this](const char* key, const Json& plain) {
    const auto value = settings_.find(key);
    if (value == settings_.end() || *value == plain || asked_for_.contains(key)) return;
    throw Unsupported("setting for " + Json(key).dump() + ": " + value->dump());
  };
  if (settings_.at("kind") != "fixed") require("kind", "thread_pool");
  require("core", 1);
  const int core = settings_.value("core", 1);
  if (const int max = settings_.value("max", core);
      (max != core || max < 1) && !asked_for_.contains("max") && settings_.contains("max"))
    throw Unsupported("maximum apart from its core size");
  require("keep_alive_ms", 60000);
  require("allow_core_timeout", false);
  require("queue", "linked");
  require("capacity", nullptr);
  require("fair", false);
  require("policy", "abort");
}

void PoolSlot::require_hooks() const {
  for (const Json& hook : run_.scenario().at("hooks")) {
    const std::string point = hook.at("on");
    if (point == "done" || &run_.slot_of(hook) != this) continue;
    if (!is_connected(point == "uncaught" ? "new_thread" : point)) {
      throw Unsupported(point + " hook");
    }
  }
}

void PoolSlot::stop() {
  if (!has_pool()) return;
  try {
    pool_->shutdown_now();
  } catch (const Unsupported&) {
    pool_->shutdown();
  }
}

juc::Duration PoolSlot::keep_alive() {
  return std::chrono::milliseconds(setting("keep_alive_ms", std::int64_t{60000}));
}

std::optional<int> PoolSlot::capacity() {
  const int capacity = setting("capacity", 0);
  return settings_.contains("capacity") ? std::optional(capacity) : std::nullopt;
}

ThreadMaker PoolSlot::thread_factory() {
  ask_for("new_thread");
  return factory_named(settings_.at("name"));
}

ThreadMaker PoolSlot::factory_named(const std::string& prefix) {
  return [this, prefix, made = std::make_shared<int>()]() -> std::shared_ptr<WorkerThread> {
    const std::string caller = run_.self().name;
    // Workers that a constructor starts would otherwise race for their places in the line.
    if (caller == "main" && !has_pool()) run_.environment().settle();
    run_.with_records([&](auto&...) { log_.factory_calls.push_back(caller); });
    Scope scope;
    run_.run_hooks("new_thread", this, nullptr, scope);
    if (scope.verdict == Scope::kRefused) return nullptr;
    const int number = run_.with_records([&](auto&...) {
      ++log_.threads_created;
      return ++*made;
    });
    return std::make_shared<Worker>(*this, prefix + '-' + std::to_string(number),
                                    scope.verdict == Scope::kFailStart);
  };
}

std::function<bool(JobId)> PoolSlot::plain_hook(const std::string& point) {
  ask_for(point);
  return [this, point](JobId job) {
    Scope scope;
    run_.run_hooks(point, this, &run_.name_of(job), scope);
    return scope.verdict != Scope::kRefused;
  };
}

std::function<bool(JobId)> PoolSlot::before_offer() { return plain_hook("before_offer"); }

std::function<void(JobId)> PoolSlot::before_execute() {
  return [this, hook = plain_hook("before_execute")](JobId job) {
    try {
      hook(job);
    } catch (...) {
      may_drop(job);
      throw;
    }
  };
}

std::function<void(JobId, const std::exception_ptr&)> PoolSlot::after_execute() {
  return [this, hook = plain_hook("after_execute")](JobId job, const std::exception_ptr& thrown) {
    Json entry;
    entry["task"] = run_.name_of(job);
    entry["exception"] = describe_exception(thrown);
    run_.with_records([&](auto&...) { log_.after_execute.push_back(std::move(entry)); });
    hook(job);
  };
}

juc::ScheduledExecutorService& PoolSlot::stage_scheduler() { return run_.stage_scheduler(); }

std::function<void()> PoolSlot::before_take() {
  ask_for("before_take");
  const auto is_ours = [this](const Json& hook) {
    return hook.at("on") == "before_take" && &run_.slot_of(hook) == this;
  };
  const Json& hooks = run_.scenario().at("hooks");
  if (std::none_of(hooks.begin(), hooks.end(), is_ours)) return nullptr;
  return [this] {
    Scope scope;
    run_.run_hooks("before_take", this, nullptr, scope);
  };
}

std::function<void()> PoolSlot::terminated() {
  ask_for("terminated");
  return [this] {
    run_.with_records([&](auto&...) { ++log_.terminated_calls; });
    Scope scope;
    run_.run_hooks("terminated", this, nullptr, scope);
  };
}

std::function<void(JobId, bool, const Context::Requeue&)> PoolSlot::rejected() {
  ask_for("rejected");
  return [this](JobId job, bool is_future, const Requeue& requeue) {
    Json entry;
    entry["task"] = run_.name_of(job);
    entry["future"] = is_future;
    entry["thread"] = run_.self().name;
    run_.with_records([&](auto&...) { log_.rejected.push_back(std::move(entry)); });
    Scope scope{.requeue = &requeue};
    run_.run_hooks("rejected", this, &run_.name_of(job), scope);
  };
}

void PoolSlot::may_drop(JobId job) {
  run_.environment().note(Fate::kMayBeDropped, run_.name_of(job));
}

}  // namespace poolprobe::runner
