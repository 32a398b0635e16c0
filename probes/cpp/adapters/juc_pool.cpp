// The calls that move tasks into and out of juc's pools.
#include "adapters/juc_pool.hpp"

namespace poolprobe::runner {
namespace {

constexpr juc::Duration kForever = juc::Duration::forever();

auto with_label(Job job) {
  const juc::Label label{.id = job.id, .priority = job.priority};
  return juc::labelled(label, std::move(job));
}

auto with_labels(std::vector<Job> jobs) {
  std::vector<decltype(with_label({}))> functions;
  functions.reserve(jobs.size());
  for (Job& job : jobs) functions.push_back(with_label(std::move(job)));
  return functions;
}

std::vector<JobId> ids_of(const std::vector<juc::Task>& tasks) {
  std::vector<JobId> ids;
  ids.reserve(tasks.size());
  for (const juc::Task& task : tasks) ids.push_back(task.label().id);
  return ids;
}

class AnyJucFuture : public Future {
 public:
  virtual const juc::AnyFuture& any() const = 0;

  bool cancel(bool interrupt) override { return any().cancel(interrupt); }

  State state() override {
    if (!any().is_done()) return State::kPending;
    if (any().is_cancelled()) return State::kCancelled;
    try {
      any().get();
      return State::kDone;
    } catch (const juc::ExecutionException&) {
      return State::kFailed;
    }
  }
};

template <class Handle>
class JucFuture final : public AnyJucFuture {
 public:
  explicit JucFuture(Handle handle) : handle_(std::move(handle)) {}

  const juc::AnyFuture& any() const override { return handle_; }

  std::optional<std::string> get(Timeout timeout) override {
    if constexpr (std::is_void_v<decltype(handle_.get())>) {
      handle_.get(timeout.value_or(kForever));
      return std::nullopt;
    } else {
      return handle_.get(timeout.value_or(kForever));
    }
  }

  void run() override {
    if constexpr (std::is_invocable_v<const Handle&>) {
      handle_();
    } else {
      juc::Task::of(handle_)();
    }
  }

  juc::Duration delay() override {
    if constexpr (requires { handle_.get_delay(); }) {
      return handle_.get_delay();
    } else {
      return Future::delay();
    }
  }

 private:
  const Handle handle_;
};

template <class Handle>
FuturePtr adapt(Handle handle) {
  return std::make_shared<JucFuture<Handle>>(std::move(handle));
}

const juc::AnyFuture& handle_of(Future& future) { return static_cast<AnyJucFuture&>(future).any(); }

}  // namespace

juc::Task JucPool::task_of(Job job) {
  const juc::Ticket ticket = tickets_->of(job.id);
  return {with_label(std::move(job)), ticket};
}

juc::Ticket JucPool::ticket_of(JobId job, Future* future) {
  const juc::Ticket ticket = future != nullptr ? handle_of(*future).ticket() : tickets_->of(job);
  tickets_->remember(ticket, job);
  return ticket;
}

std::vector<JobId> JucPool::shutdown_now() {
  auto tasks = std::make_shared<std::vector<juc::Task>>(service_->shutdown_now());
  std::vector<JobId> ids = ids_of(*tasks);
  const std::lock_guard lock(mutex_);
  returned_.swap(tasks);
  return ids;
}

std::shared_ptr<std::vector<juc::Task>> JucPool::returned() {
  const std::lock_guard lock(mutex_);
  return returned_;
}

int JucPool::cancel_returned(bool interrupt) {
  const auto tasks = returned();
  int cancelled = 0;
  for (const juc::Task& task : *tasks) {
    if (task.future() && task.future()->cancel(interrupt)) ++cancelled;
  }
  return cancelled;
}

void JucPool::run_returned() {
  const auto tasks = returned();
  for (juc::Task& task : *tasks) task();
}

bool JucPool::await_termination(juc::Duration timeout) {
  return service_->await_termination(timeout);
}

Pool::Stopped JucPool::stop_gracefully(juc::Duration timeout) {
  const juc::StopResult result = service_->stop_gracefully(timeout);
  return {result.terminated, ids_of(result.never_started)};
}

FuturePtr JucPool::submit(Job job) { return adapt(service_->submit(with_label(std::move(job)))); }

FuturePtr JucPool::make_future(Job job, std::function<void()> done) {
  return adapt(juc::FutureTask(with_label(std::move(job)), std::move(done)));
}

void JucPool::execute_future(Future& future) {
  service_->execute(juc::Task::of(handle_of(future)));
}

std::vector<FuturePtr> JucPool::invoke_all(std::vector<Job> jobs, Timeout timeout) {
  auto handles = service_->invoke_all(with_labels(std::move(jobs)), timeout.value_or(kForever));
  std::vector<FuturePtr> futures;
  futures.reserve(handles.size());
  for (auto& handle : handles) futures.push_back(adapt(std::move(handle)));
  return futures;
}

std::string JucPool::invoke_any(std::vector<Job> jobs, Timeout timeout) {
  return service_->invoke_any(with_labels(std::move(jobs)), timeout.value_or(kForever));
}

FuturePtr JucPool::completion_submit(Job job) {
  return adapt(completions_.submit(with_label(std::move(job))));
}

std::optional<JobId> JucPool::completion_poll(Timeout timeout) {
  if (timeout == kForever) return completions_.take().label().id;
  const auto future = timeout ? completions_.poll_for(*timeout) : completions_.poll();
  return future ? std::optional(future->label().id) : std::nullopt;
}

FuturePtr JucPool::schedule(Job job, juc::Duration delay) {
  return adapt(scheduler_->schedule(with_label(std::move(job)), delay));
}

FuturePtr JucPool::schedule_at_fixed_rate(Job job, juc::Duration delay, juc::Duration period) {
  return adapt(scheduler_->schedule_at_fixed_rate(with_label(std::move(job)), delay, period));
}

FuturePtr JucPool::schedule_with_fixed_delay(Job job, juc::Duration delay, juc::Duration period) {
  return adapt(scheduler_->schedule_with_fixed_delay(with_label(std::move(job)), delay, period));
}

bool JucPool::remove(JobId job, Future* future) {
  const juc::Ticket ticket = ticket_of(job, future);
  return future != nullptr ? executor_->remove(handle_of(*future)) : executor_->remove(ticket);
}

bool JucPool::queue_remove(JobId job, Future* future) {
  return static_cast<bool>(executor_->get_queue().remove(ticket_of(job, future)));
}

bool JucPool::offer(Job job, Timeout timeout) {
  juc::Task task = task_of(std::move(job));
  juc::BlockingQueue& queue = executor_->get_queue();
  if (timeout != kForever) return timeout ? queue.offer_for(task, *timeout) : queue.offer(task);
  queue.put(std::move(task));
  return true;
}

std::optional<JobId> JucPool::poll(Timeout timeout) {
  juc::BlockingQueue& queue = executor_->get_queue();
  const juc::Task task = !timeout              ? queue.poll()
                         : timeout == kForever ? queue.take()
                                               : queue.poll_for(*timeout);
  return task ? std::optional(task.label().id) : std::nullopt;
}

std::vector<JobId> JucPool::drain(std::size_t limit) {
  return ids_of(executor_->get_queue().drain(limit));
}

std::optional<std::vector<JobId>> JucPool::queued(std::size_t limit) {
  if (executor_ == nullptr) return std::nullopt;
  std::vector<JobId> ids;
  for (const auto& task : executor_->get_queue().snapshot(limit)) ids.push_back(task.label.id);
  return ids;
}

}  // namespace poolprobe::runner
