#include "adapters/juc_pool.hpp"

namespace poolprobe::runner {
namespace {

// A last argument that the scenario leaves out is left to the constructor's default.
template <class Queue, class Last, class... First>
std::unique_ptr<juc::BlockingQueue> make_queue(std::optional<Last> last, First... first) {
  return last ? std::make_unique<Queue>(first..., *last) : std::make_unique<Queue>(first...);
}

std::unique_ptr<juc::BlockingQueue> make_plain_queue(Context& context) {
  const std::string kind = context.queue();
  const std::optional<int> capacity = context.capacity();
  const std::optional<bool> fair = context.fair() ? std::optional(true) : std::nullopt;
  if (kind == "linked") return make_queue<juc::LinkedBlockingQueue>(capacity);
  if (kind == "array") return make_queue<juc::ArrayBlockingQueue>(fair, capacity.value_or(0));
  if (kind == "synchronous") return make_queue<juc::SynchronousQueue>(fair);
  return make_queue<juc::PriorityBlockingQueue>(capacity);
}

class HookedQueue final : public juc::ForwardingQueue {
 public:
  HookedQueue(Context& context, std::shared_ptr<Tickets> tickets)
      : ForwardingQueue(make_plain_queue(context)),
        context_(context),
        tickets_(std::move(tickets)),
        before_offer_(context.before_offer()),
        after_offer_(context.after_offer()),
        before_remove_(context.before_remove()),
        before_take_(context.before_take()) {}

  bool offer(juc::Task& task) override {
    const JobId job = task.label().id;
    tickets_->remember(task.ticket(), job);
    if (!before_offer_(job)) return false;
    const bool taken = ForwardingQueue::offer(task);
    after_offer_(job);
    return taken;
  }

  juc::Task remove(juc::Ticket ticket) override {
    before_remove_(tickets_->job_of(ticket));
    return ForwardingQueue::remove(ticket);
  }

  juc::Task poll_for(juc::Duration timeout) override {
    if (before_take_) before_take_();
    return ForwardingQueue::poll_for(timeout);
  }

  bool needs_idle_takers() const override { return before_take_ != nullptr; }

  // How DiscardOldestPolicy picks its victim.
  juc::Task poll() override {
    juc::Task task = ForwardingQueue::poll();
    if (task) context_.may_drop(task.label().id);
    return task;
  }

 private:
  Context& context_;
  const std::shared_ptr<Tickets> tickets_;
  const std::function<bool(JobId)> before_offer_;
  const std::function<void(JobId)> after_offer_;
  const std::function<void(JobId)> before_remove_;
  const std::function<void()> before_take_;
};

}  // namespace

std::unique_ptr<juc::BlockingQueue> make_hooked_queue(Context& context,
                                                      std::shared_ptr<Tickets> tickets) {
  return std::make_unique<HookedQueue>(context, std::move(tickets));
}

juc::Ticket Tickets::of(JobId job) {
  const std::lock_guard lock(mutex_);
  return by_job_.try_emplace(job, juc::Ticket::issue()).first->second;
}

void Tickets::remember(juc::Ticket ticket, JobId job) {
  const std::lock_guard lock(mutex_);
  jobs_[ticket] = job;
}

JobId Tickets::job_of(juc::Ticket ticket) {
  const std::lock_guard lock(mutex_);
  return jobs_.at(ticket);
}

}  // namespace poolprobe::runner
