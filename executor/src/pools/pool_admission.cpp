// How tasks and workers get into a pool.
#include <algorithm>

#include "juc/detail/cleanup.hpp"
#include "os/assert.hpp"
#include "os/mutex_lock.hpp"
#include "pools/pool.hpp"
#include "queues/hand_off_queue.hpp"
#include "threads/last_resort.hpp"

namespace juc::detail {

namespace {

// Stands for the queue in the child of a fork, where nobody would end a wait on it.
class InheritedQueue final : public ForwardingQueue {
 public:
  InheritedQueue()
      : ForwardingQueue(std::make_unique<HandOffQueue>(/*capacity=*/0, /*fair=*/false)) {}

  bool offer_for(Task&, Duration) override {
    throw RejectedExecutionException("the pool belongs to the parent of this process");
  }
};

}  // namespace

BlockingQueue& Pool::queue() const {
  if (!is_inherited()) return *queue_;
  static InheritedQueue takes_nothing;
  return takes_nothing;
}

bool Pool::admit(Task& task) {
  Control seen = control();
  if (seen.workers() < core_size()) [[unlikely]] {
    if (add_worker(task, core_size_)) return true;
    seen = control();
  }
  const Ticket ticket = task.ticket();
  if (!seen.is_running() || !queue_->offer(task)) return add_worker(task, max_size_);

  // A shutdown may have come between the look above and the offer, and its workers may have found
  // the queue empty and left. So the task is taken back, unless somebody has taken it already.
  seen = control();
  if (!seen.is_running()) [[unlikely]] {
    task = remove(ticket);
    if (task) return false;
  }
  // The last worker may have timed out just before the offer, or the core size may be zero.
  if (seen.workers() == 0) [[unlikely]] {
    add_idle_worker(max_size_);
  }
  return true;
}

void Pool::ensure_worker() {
  const int workers = control().workers();
  if (workers < core_size()) {
    add_idle_worker(core_size_);
  } else if (workers == 0) {
    add_idle_worker(max_size_);
  }
}

Task Pool::remove(Ticket ticket) {
  Task task = queue().remove(ticket);
  try_terminate();
  return task;
}

void Pool::purge() {
  const auto is_cancelled = [](const Task& task) {
    const FutureState* future = task.juc_future_if_any();
    return future != nullptr && future->status() == FutureState::kCancelled;
  };
  queue().remove_if(is_cancelled, BlockingQueue::kAll);
  try_terminate();
}

bool Pool::may_add_worker(Control seen, bool has_task) const {
  // After shutdown a new worker may only help to empty the queue.
  return seen.is_running() || (!has_task && !has_nothing_left_to_run(seen));
}

bool Pool::add_idle_worker(const Limit& limit) {
  Task none;
  return add_worker(none, limit);
}

// On failure, by result or by exception, the task is back with the caller.
bool Pool::add_worker(Task& first_task, const Limit& limit) {
  Control seen = control();
  do {
    if (!may_add_worker(seen, static_cast<bool>(first_task))) return false;
    if (seen.workers() >= std::min(limit.load(), Control::kMostWorkers)) return false;
  } while (!control_.try_change_count(seen, +1));

  const auto keep_alive = shared_from_this();  // the factory is user code
  process_.store(cached_process_id, std::memory_order_relaxed);
  std::shared_ptr<Worker> worker;
  bool has_started = false;
  const auto undo = [&] {
    if (worker && worker->first_task) first_task = std::move(worker->first_task);
    undo_add_worker(worker.get());
  };
  Cleanup if_the_thread_is_ended([&] { reporting_exceptions(undo); });
  const std::exception_ptr failure = exception_from([&] {
    worker = std::make_shared<Worker>();
    worker->first_task = std::move(first_task);
    has_started = start_worker(worker);
  });
  if_the_thread_is_ended.dismiss();
  if (!has_started) undo();
  JUC_ASSERT(!has_started || !first_task);  // invariant 1: never with both a worker and the caller
  if (failure) std::rethrow_exception(failure);
  return has_started;
}

void Pool::undo_add_worker(Worker* worker) {
  {
    const MutexLock lock(mutex_);
    const bool was_added = worker != nullptr && worker->was_added;
    if (was_added && !worker->is_present) return;  // close() has removed and uncounted it
    if (was_added) {
      roster_.mark_leaving(*worker);
      --worker_starters_;  // not the last: the caller is the executor or a worker
    }
    control_.decrement_count();
  }
  join_finished_workers();
  try_terminate();
}

bool Pool::start_worker(const std::shared_ptr<Worker>& worker) {
  std::optional<ThreadSpec> spec =
      (*factory_.get())([pool = shared_from_this(), worker] { pool->work(*worker); });
  if (!spec) return false;
  const auto thread = std::make_shared<ThreadState>(std::move(*spec));
  {
    // The pool may have been shut down while the factory ran, even by the factory. shutdown_now
    // takes this lock too, so either it finds the worker on the roster or this finds it stopped.
    const MutexLock lock(mutex_);
    const Control seen = control();
    if (seen.is_stopped() || (!seen.is_running() && worker->first_task)) return false;
    roster_.add(worker);
    worker->thread = thread;  // not earlier: the two own each other until the thread has run
    ++worker_starters_;
  }
  thread->start();
  return true;
}

}  // namespace juc::detail
