// One of a scenario's pools: its settings, its hooks and what they record, and the pool itself.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runner/adapter.hpp"
#include "runner/outcome.hpp"

namespace poolprobe::runner {

class Run;

class PoolSlot final : public Context {
 public:
  // Guarded by the run's lock.
  struct Log {
    int threads_created = 0;
    Json factory_calls = Json::array();
    Json after_execute = Json::array();
    int terminated_calls = 0;
    Json rejected = Json::array();
  };

  PoolSlot(Run& run, std::string key, const Json& settings)
      : run_(run), key_(std::move(key)), settings_(settings) {}

  const Json& settings() const { return settings_; }
  void note_set_step(const Json& step) { set_steps_.push_back(&step); }
  // Every keep-alive that could time a worker out.
  std::vector<double> keep_alives() const;

  // Throws Unsupported if the scenario needs what the adapter did not ask for.
  void construct(const PoolMaker& make_pool);
  bool has_pool() const { return pool_ != nullptr; }
  Pool& pool() const;
  void stop();
  void destroy() { pool_.reset(); }

  bool is_connected(const std::string& point) const { return asked_for_.contains(point); }
  Log& log() { return log_; }
  ThreadMaker factory_named(const std::string& prefix);

  std::string kind() override { return setting("kind", ""); }
  int core() override { return setting("core", 1); }
  int max() override { return setting("max", settings_.value("core", 1)); }
  juc::Duration keep_alive() override;
  bool allow_core_timeout() override { return setting("allow_core_timeout", false); }
  std::string queue() override { return setting("queue", "linked"); }
  std::optional<int> capacity() override;
  bool fair() override { return setting("fair", false); }
  std::string policy() override { return setting("policy", "abort"); }

  ThreadMaker thread_factory() override;
  std::function<void(JobId)> before_execute() override;
  std::function<void(JobId, const std::exception_ptr&)> after_execute() override;
  std::function<void()> terminated() override;
  std::function<bool(JobId)> before_offer() override;
  std::function<void(JobId)> after_offer() override { return plain_hook("after_offer"); }
  std::function<void(JobId)> before_remove() override { return plain_hook("before_remove"); }
  std::function<void()> before_take() override;
  std::function<void(JobId, bool, const Requeue&)> rejected() override;
  juc::ScheduledExecutorService& stage_scheduler() override;
  void may_drop(JobId job) override;

 private:
  class Worker;

  void ask_for(const std::string& name);
  template <class T>
  auto setting(const char* key, const T& otherwise) -> decltype(Json().value(key, otherwise)) {
    ask_for(key);
    return settings_.value(key, otherwise);
  }
  std::function<bool(JobId)> plain_hook(const std::string& point);
  void require_settings() const;
  void require_hooks() const;

  Run& run_;
  const std::string key_;
  const Json& settings_;
  std::vector<const Json*> set_steps_;
  std::set<std::string> asked_for_;  // settings and hook points; fixed once constructed
  Log log_;
  std::unique_ptr<Pool> pool_;
};

}  // namespace poolprobe::runner
