// How a pool ends.
#include <iterator>

#include "juc/detail/cleanup.hpp"
#include "os/assert.hpp"
#include "os/mutex_lock.hpp"
#include "pools/pool.hpp"
#include "queues/queue_base.hpp"
#include "threads/last_resort.hpp"

namespace juc::detail {
namespace {

struct NoMemoryForTheList : std::bad_alloc {
  const char* what() const noexcept override {
    return "shutdown_now has no memory for its list, so those tasks stay in the queue";
  }
};

}  // namespace

// Without the memory to list them, tasks stay in the queue.
std::vector<Task> Pool::take_everything() {
  std::vector<Task> tasks;
  try {
    tasks = queue_->drain(BlockingQueue::kAll);
    // A delay queue does not drain what is not yet due.
    if (const auto left = static_cast<std::size_t>(queue_->size()); left > 0) {
      tasks.reserve(tasks.size() + left);
      std::ranges::move(queue_->remove_if(any_task, left), std::back_inserter(tasks));
    }
  } catch (const std::bad_alloc&) {
    has_unlisted_tasks_.store(true);
    print_uncaught(exception_from([] { throw NoMemoryForTheList(); }));
  }
  return tasks;
}

void Pool::shutdown() {
  if (is_inherited()) return;
  {
    const MutexLock lock(mutex_);
    control_.advance_to(RunState::kShutdown);
    roster_.interrupt_idle();
  }
  request_stops();
  on_shutdown();
  try_terminate();
}

std::vector<Task> Pool::shutdown_now() {
  std::vector<Task> never_started;
  if (is_inherited()) return never_started;
  {
    const Cleanup after_the_unlock([this] { request_stops(); });
    const MutexLock lock(mutex_);
    control_.advance_to(RunState::kStop);
    roster_.interrupt_all();
    never_started = take_everything();
  }
  try_terminate();
  return never_started;
}

void Pool::request_stops() {
  const auto take_stop = [](Roster& roster) { return std::optional(roster.take_stop()); };
  for (auto stop = read_roster(take_stop); stop && stop->stop_possible();
       stop = read_roster(take_stop)) {
    stop->request_stop();
  }
}

void Pool::terminate_if_finished() {
  Control seen = control();
  while (seen.state() < RunState::kTidying && has_nothing_left_to_run(seen)) {
    const auto keep_alive = shared_from_this();  // the hook may destroy the executor
    if (seen.workers() > 0) {
      {
        const MutexLock lock(mutex_);
        roster_.interrupt_first_if_idle();
      }
      return request_stops();
    }
    const MutexLock lock(mutex_);
    if (!control_.try_change_state(seen, RunState::kTidying)) continue;

    const Cleanup even_if_the_hook_throws([this] {
      control_.advance_to(RunState::kTerminated);
      terminated_.count_down();
    });
    if (hooks_.terminated) hooks_.terminated();
    return;
  }
}

bool Pool::await_termination(Duration timeout) {
  const auto is_terminated = [this] { return control().state() == RunState::kTerminated; };
  // An interrupt counts only if there is something to wait for.
  if (is_terminated()) return true;
  return timeout > Duration() && (terminated_.await(timeout) || is_terminated());
}

void Pool::close() noexcept {
  if (closed_.exchange(true)) return;
  if (is_inherited()) {
    never_freed_ = shared_from_this();
    return;
  }
  const bool would_wait_for_itself =
      mutex_.is_held_by_this_thread() ||
      read_roster([](const Roster& roster) { return roster.includes(platform::thread_slot()); });
  reporting_exceptions([this] { shutdown(); });
  if (!would_wait_for_itself) join_workers();
  drop_worker_starter();
}

void Pool::join_finished_workers() {
  for (const auto& worker : read_roster([](Roster& roster) { return roster.take_finished(); })) {
    worker->thread->join_fully();
  }
}

void Pool::join_workers() {
  while (const auto worker = read_roster([](Roster& roster) { return roster.any_worker(); })) {
    worker->thread->join_fully();
    if (read_roster([&](Roster& roster) { return roster.forget(worker); })) {
      abandon_future_of(worker->first_task);
      control_.decrement_count();
      drop_worker_starter();
    }
  }
}

void Pool::abandon_unlisted_tasks() noexcept {
  // Otherwise a queued task was offered just after the stop, and its submitter will take it back.
  if (!has_unlisted_tasks_.load()) return;
  abandon_queue();
  reporting_exceptions([this] { try_terminate(); });
}

void Pool::abandon_queue() noexcept {
  if (is_inherited()) return;
  reporting_exceptions([this] {
    while (Task task = take_any()) abandon_future_of(task);
    // A user's queue may hold tasks that it does not yet give to poll().
    for (Task& task : take_everything()) abandon_future_of(task);
  });
}

// Once the executor and the last worker are gone, no worker can start, so the futures of the tasks
// still queued are cancelled.
void Pool::drop_worker_starter() noexcept {
  JUC_ASSERT(worker_starters_.load() > 0);
  if (worker_starters_.fetch_sub(1) > 1) return;
  abandon_queue();
  reporting_exceptions([this] { try_terminate(); });
}

}  // namespace juc::detail
