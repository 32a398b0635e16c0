// The life of a worker.
#include "pool.hpp"

namespace juc::detail {

void Pool::work(Worker& worker) {
  if (worker.thread.get() != &ThreadState::current()) {
    throw IllegalStateException("a worker loop may run once, on the thread made for it");
  }
  std::exception_ptr fatal;
  try {
    run_tasks(worker);
  } catch (...) {
    fatal = std::current_exception();
  }
  try {
    leave(worker, /*killed=*/fatal != nullptr);
  } catch (...) {
    fatal = std::current_exception();  // from the factory or the `terminated` hook
  }
  if (closed_.load()) abandon_queue_if_unattended();
  if (fatal) std::rethrow_exception(fatal);
}

void Pool::run_tasks(Worker& worker) {
  if (Task task = std::move(worker.first_task)) run_task(worker, task);
  while (true) {
    while (Task task = task_at_hand(*worker.thread)) run_task(worker, task);

    worker.thread->drop_stop_token();
    worker.busy.unlock();
    Task task = wait_for_task();
    if (!task) return;
    worker.busy.lock();
    run_task(worker, task);
  }
}

void Pool::run_task(Worker& worker, Task& task) {
  // An interrupt from before this point was meant for an earlier task or for an idle worker. The
  // state is read after the flag is cleared, so that one from shutdown_now is not lost with it.
  ThreadState& self = *worker.thread;
  if (self.has_interrupt_state()) [[unlikely]] {
    self.drop_stop_token();
    self.clear_interrupt();
  }
  if (control().is_stopped()) [[unlikely]] {
    self.interrupt();
  }

  struct CountOnExit {
    Atomic<std::int64_t>& completed;
    // Releases the task's writes to Roster::completed_count.
    ~CountOnExit() {
      completed.store(completed.load(std::memory_order_relaxed) + 1, std::memory_order_release);
    }
  } const count_however_it_ends{worker.completed};
  run_with_hooks(task);
}

void Pool::run_with_hooks(Task& task) const {
  if (hooks_.before_execute) hooks_.before_execute(task);
  if (!hooks_.after_execute) return task();
  try {
    task();
    hooks_.after_execute(task, nullptr);
  } catch (...) {
    // As in Java, the hook is also told of an exception of its own.
    hooks_.after_execute(task, std::current_exception());
    throw;
  }
}

// The common case, in which the worker need not go idle between two tasks.
Task Pool::task_at_hand(const ThreadState& self) {
  const Control seen = control();
  if (seen.is_stopped() || seen.workers() > max_size() || self.is_interrupted()) return {};
  try {
    return queue_->poll_for(Duration());
  } catch (const InterruptedException&) {
    return {};
  }
}

bool Pool::has_nothing_left_to_run(Control seen) const {
  return seen.is_stopped() || (!seen.is_running() && queue_->is_empty());
}

// Returns no task when the worker has given up its place.
Task Pool::wait_for_task() {
  bool waited_in_vain = false;
  while (true) {
    Control seen = control();
    if (has_nothing_left_to_run(seen)) {
      control_.give_up_place();
      return {};
    }
    const bool may_time_out = core_times_out() || seen.workers() > core_size();
    const bool is_surplus = seen.workers() > max_size() || (may_time_out && waited_in_vain);
    if (is_surplus && (seen.workers() > 1 || queue_->is_empty())) {
      // Of several that time out together, each decides on the count that the others left.
      if (control_.try_change_count(seen, -1)) return {};
      continue;
    }
    try {
      if (Task task = queue_->poll_for(may_time_out ? keep_alive() : Duration::forever())) {
        return task;
      }
      waited_in_vain = true;
    } catch (const InterruptedException&) {
      waited_in_vain = false;
    }
  }
}

void Pool::leave(Worker& worker, bool killed) {
  if (killed) control_.give_up_place();
  {
    const std::lock_guard lock(mutex_);
    roster_.strike_off(worker);
  }
  try_terminate();
  if (killed || is_short_of_workers()) add_idle_worker(max_size_);
}

bool Pool::is_short_of_workers() const {
  // A task may have been queued just as this worker left, by a submitter that still counted it.
  const int workers = control().workers();
  const int kept = core_times_out() ? 0 : core_size();
  return workers < kept || (workers == 0 && !queue_->is_empty());
}

}  // namespace juc::detail
