// juc as a subject, through its public API and the extension points that its users have.
#pragma once

#include <map>
#include <mutex>

#include "juc/juc.hpp"
#include "runner/adapter.hpp"

namespace poolprobe::runner {

// Java's "a task is one object": one ticket for each task, and the way back from any ticket.
class Tickets {
 public:
  juc::Ticket of(JobId job);
  void remember(juc::Ticket ticket, JobId job);
  JobId job_of(juc::Ticket ticket);

 private:
  std::mutex mutex_;
  std::map<JobId, juc::Ticket> by_job_;
  std::map<juc::Ticket, JobId> jobs_;
};

// The queue that the scenario asks for, with the scenario's hooks around it.
std::unique_ptr<juc::BlockingQueue> make_hooked_queue(Context& context,
                                                      std::shared_ptr<Tickets> tickets);

class JucPool : public Pool {
 public:
  // Stands in for ThreadPoolExecutor's constructor, also for the kinds `fixed` and `cached`.
  using Constructor = std::function<std::unique_ptr<juc::ThreadPoolExecutor>(juc::PoolOptions)>;

  explicit JucPool(Context& context, const Constructor& construct = nullptr);

  // Null for the presets that hide their pool.
  juc::ThreadPoolExecutor* executor() const { return executor_; }

  void execute(Job job) override { service_->execute(task_of(std::move(job))); }
  void shutdown() override { service_->shutdown(); }
  std::optional<std::int64_t> get(const std::string& field) override;
  std::optional<std::vector<JobId>> queued(std::size_t limit) override;

  std::vector<JobId> shutdown_now() override;
  bool await_termination(juc::Duration timeout) override;
  Stopped stop_gracefully(juc::Duration timeout) override;
  int cancel_returned(bool interrupt) override;
  void run_returned() override;

  FuturePtr submit(Job job) override;
  FuturePtr make_future(Job job, std::function<void()> done) override;
  void execute_future(Future& future) override;
  std::vector<FuturePtr> invoke_all(std::vector<Job> jobs, Timeout timeout) override;
  std::string invoke_any(std::vector<Job> jobs, Timeout timeout) override;
  FuturePtr completion_submit(Job job) override;
  std::optional<JobId> completion_poll(Timeout timeout) override;

  FuturePtr schedule(Job job, juc::Duration delay) override;
  FuturePtr schedule_at_fixed_rate(Job job, juc::Duration delay, juc::Duration period) override;
  FuturePtr schedule_with_fixed_delay(Job job, juc::Duration delay, juc::Duration period) override;

  StagePtr make_stage(const StageOrder& order) override;

  bool prestart_core_thread() override { return executor_->prestart_core_thread(); }
  int prestart_all_core_threads() override { return executor_->prestart_all_core_threads(); }
  void set(const std::string& key, std::int64_t value) override;
  void set_policy(const std::string& policy) override;
  void set_factory(ThreadMaker factory) override;

  bool remove(JobId job, Future* future) override;
  bool queue_remove(JobId job, Future* future) override;
  void purge() override { executor_->purge(); }
  bool offer(Job job, Timeout timeout) override;
  std::optional<JobId> poll(Timeout timeout) override;
  std::vector<JobId> drain(std::size_t limit) override;

 private:
  std::unique_ptr<juc::ExecutorService> make_service(const Constructor& construct);
  juc::RejectedExecutionHandler handler_for(const std::string& policy);
  juc::Task task_of(Job job);
  juc::Ticket ticket_of(JobId job, Future* future);
  std::shared_ptr<std::vector<juc::Task>> returned();

  Context& context_;
  const std::function<void(JobId, bool, const Context::Requeue&)> custom_handler_;
  const std::shared_ptr<Tickets> tickets_ = std::make_shared<Tickets>();
  const std::unique_ptr<juc::ExecutorService> service_;
  juc::ThreadPoolExecutor* const executor_;
  juc::ScheduledExecutorService* const scheduler_;
  juc::ExecutorCompletionService<std::string> completions_;

  std::mutex mutex_;
  std::shared_ptr<std::vector<juc::Task>> returned_ = std::make_shared<std::vector<juc::Task>>();
};

}  // namespace poolprobe::runner
