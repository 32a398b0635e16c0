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
  stop_attending();
  if (fatal) std::rethrow_exception(fatal);
}

void Pool::run_tasks(Worker& worker) {
  if (Task task = std::move(worker.first_task)) run_task(worker, task);
  while (true) {
    while (Task task = task_at_hand(*worker.thread)) run_task(worker, task);

    worker.thread->drop_stop_token();
    // Whoever changed the pool and found this worker busy sent it no interrupt.
    worker.busy.unlock_and_catch_up();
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

// None if the pool can do without this idle worker.
std::optional<Duration> Pool::how_long_to_wait(Control seen, bool has_waited_in_vain) const {
  if (has_nothing_left_to_run(seen)) return std::nullopt;
  const int others = seen.workers() - 1;
  if (others >= max_size()) return std::nullopt;
  if (others < workers_kept()) return Duration::forever();
  const bool is_the_queues_only_hope = has_waited_in_vain && others == 0 && !queue_->is_empty();
  if (has_waited_in_vain && !is_the_queues_only_hope) return std::nullopt;
  return keep_alive();
}

// Returns no task when the worker has given up its place.
Task Pool::wait_for_task() {
  for (bool has_waited_in_vain = false;;) {
    Control seen = control();
    if (const std::optional<Duration> timeout = how_long_to_wait(seen, has_waited_in_vain)) {
      try {
        if (Task task = queue_->poll_for(*timeout)) return task;
        has_waited_in_vain = true;
      } catch (const InterruptedException&) {
        has_waited_in_vain = false;  // the wait starts afresh
      }
    } else if (control_.try_change_count(seen, -1)) {
      // Of several that would leave together, each has decided on the count that the others left.
      return {};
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
  return workers < workers_kept() || (workers == 0 && !queue_->is_empty());
}

}  // namespace juc::detail
