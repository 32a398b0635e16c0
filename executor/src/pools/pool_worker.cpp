// The life of a worker.
#include "juc/detail/cleanup.hpp"
#include "os/assert.hpp"
#include "os/mutex_lock.hpp"
#include "pools/pool.hpp"
#include "threads/last_resort.hpp"

namespace juc::detail {

void Pool::work(Worker& worker) {
  if (worker.thread.get() != &ThreadState::current() || std::exchange(worker.has_run, true)) {
    throw IllegalStateException("a worker loop may run once, on the thread made for it");
  }
  std::exception_ptr fatal;
  {
    const Cleanup last_of_all([this] { drop_worker_starter(); });
    Cleanup if_the_thread_is_ended(
        [&] { reporting_exceptions([&] { leave(worker, /*killed=*/true); }); });
    fatal = exception_from([&] { run_tasks(worker); });
    if_the_thread_is_ended.dismiss();
    // The factory or the `terminated` hook may throw in turn.
    if (auto later = exception_from([&] { leave(worker, /*killed=*/fatal != nullptr); }))
      fatal = later;
  }
  if (fatal) std::rethrow_exception(fatal);
}

void Pool::run_tasks(Worker& worker) {
  worker.busy.assume_held();  // since the Worker was made, on the thread that started this one
  if (Task task = std::move(worker.first_task)) run_task(worker, task);
  while (true) {
    while (Task task = poll_without_waiting(*worker.thread)) run_task(worker, task);

    worker.thread->drop_stop_token();
    worker.was_interrupted_when_busy = worker.thread->is_interrupted();
    // A shutdown or resize that found this worker busy sent it no interrupt. So the worker unlocks
    // first and rereads the state afterwards: a change is either seen there or interrupts it.
    worker.become_idle();
    Task task = wait_for_task();
    if (!task) return;
    worker.become_busy();
    run_task(worker, task);
  }
}

void Pool::run_task(Worker& worker, Task& task) {
  JUC_ASSERT(!mutex_.is_held_by_this_thread());    // invariant 5
  JUC_ASSERT_ON_ATOMICS(worker.busy.is_locked());  // invariant 3: no wake-up can hit the task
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

  const Cleanup count_however_it_ends([&completed = worker.completed] {
    // Releases the task's writes to Roster::completed_count.
    completed.store(completed.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  });
  run_with_hooks(task);
}

void Pool::run_with_hooks(Task& task) const {
  if (hooks_.before_execute) hooks_.before_execute(task);
  if (!hooks_.after_execute) return run_and_test_cancel(task);
  Cleanup if_the_thread_is_ended(
      [&] { reporting_exceptions([&] { hooks_.after_execute(task, thread_was_ended()); }); });
  const std::exception_ptr thrown = exception_from([&] {
    run_and_test_cancel(task);
    hooks_.after_execute(task, nullptr);
  });
  if_the_thread_is_ended.dismiss();
  if (!thrown) return;
  // As in Java, the hook is also told of an exception of its own.
  hooks_.after_execute(task, thrown);
  std::rethrow_exception(thrown);
}

// The common case, in which the worker need not go idle between two tasks.
Task Pool::poll_without_waiting(const ThreadState& self) {
  if (must_take_when_idle_) return {};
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
std::optional<Duration> Pool::how_long_to_wait(Control seen, bool wait_has_expired) const {
  if (has_nothing_left_to_run(seen)) return std::nullopt;
  const int others = seen.workers() - 1;
  if (others >= max_size()) return std::nullopt;
  if (others < workers_kept()) return Duration::forever();
  const bool is_last_worker_with_tasks_queued =
      wait_has_expired && others == 0 && !queue_->is_empty();
  if (wait_has_expired && !is_last_worker_with_tasks_queued) return std::nullopt;
  return keep_alive();
}

// Returns no task when the worker has taken itself off the worker count.
Task Pool::wait_for_task() {
  for (bool wait_has_expired = false; !is_inherited();) {
    Control seen = control();
    if (const std::optional<Duration> timeout = how_long_to_wait(seen, wait_has_expired)) {
      try {
        if (Task task = queue_->poll_for(*timeout)) return task;
        wait_has_expired = true;
      } catch (const InterruptedException&) {
        wait_has_expired = false;  // the wait starts afresh
      }
    } else if (control_.try_change_count(seen, -1)) {
      // If two workers decide to leave on the same count, only one lowers it. The other decides
      // again on the new count, so the pool does not shrink too far.
      break;
    }
  }
  return {};
}

void Pool::leave(Worker& worker, bool killed) {
  if (is_inherited()) return;  // its task has forked, and this is the child
  const Cleanup join_earlier_leavers([this] { join_finished_workers(); });
  if (killed) control_.decrement_count();
  {
    const MutexLock lock(mutex_);
    roster_.mark_leaving(worker);
    // The pool may have interrupted this worker, to wake it, after it had decided to leave. No more
    // can come now, so that one is cleared before the `terminated` hook or the factory can see it.
    if (!killed && !worker.was_interrupted_when_busy && !control().is_stopped())
      worker.thread->clear_interrupt();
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
