// How tasks and workers get into a pool.
#include <algorithm>

#include "pool.hpp"

namespace juc::detail {

bool Pool::admit(Task& task) {
  Control seen = control();
  if (seen.workers() < core_size()) [[unlikely]] {
    if (add_worker(task, core_size_)) return true;
    seen = control();
  }
  const Ticket ticket = task.ticket();
  if (!seen.is_running() || !queue_->offer(task)) return add_worker(task, max_size_);

  seen = control();
  if (!seen.is_running()) [[unlikely]] {
    task = remove(ticket);
    if (task) return false;
  }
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
  Task task = queue_->remove(ticket);
  try_terminate();
  return task;
}

void Pool::purge() {
  const auto is_cancelled = [](const Task& task) {
    const auto future = task.future();
    return future && future->is_cancelled();
  };
  queue_->remove_if(is_cancelled, BlockingQueue::kAll);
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

  std::shared_ptr<Worker> worker;
  const auto undo = [&] {
    if (worker) first_task = std::move(worker->first_task);
    const std::lock_guard lock(mutex_);
    if (worker && worker->thread) {
      roster_.strike_off(*worker);
      --attendants_;  // not the last: the caller is the executor or a worker
    }
    control_.give_up_place();
    try_terminate();
  };
  try {
    worker = std::make_shared<Worker>();
    worker->first_task = std::move(first_task);
    if (start_worker(worker)) return true;
  } catch (...) {
    undo();
    throw;
  }
  undo();
  return false;
}

bool Pool::start_worker(const std::shared_ptr<Worker>& worker) {
  std::optional<ThreadSpec> spec =
      (*factory_.get())([pool = shared_from_this(), worker] { pool->work(*worker); });
  if (!spec) return false;
  const auto thread = std::make_shared<ThreadState>(std::move(*spec));
  {
    // The factory took its time, and may even have shut the pool down.
    const std::lock_guard lock(mutex_);
    const Control seen = control();
    if (seen.is_stopped() || (!seen.is_running() && worker->first_task)) return false;
    roster_.enrol(worker, thread);
    ++attendants_;
  }
  thread->start();
  return true;
}

}  // namespace juc::detail
