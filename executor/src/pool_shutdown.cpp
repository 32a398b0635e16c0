// How a pool ends.
#include <iterator>

#include "last_resort.hpp"
#include "pool.hpp"
#include "queue_base.hpp"

namespace juc::detail {
namespace {

std::vector<Task> take_everything(BlockingQueue& queue) {
  std::vector<Task> tasks = queue.drain(BlockingQueue::kAll);
  // A delay queue does not drain what is not yet due.
  std::ranges::move(queue.remove_if(any_task, BlockingQueue::kAll), std::back_inserter(tasks));
  return tasks;
}

}  // namespace

void Pool::shutdown() {
  {
    const std::lock_guard lock(mutex_);
    control_.advance_to(RunState::kShutdown);
    roster_.interrupt_idle();
  }
  on_shutdown();
  try_terminate();
}

std::vector<Task> Pool::shutdown_now() {
  std::vector<Task> never_started;
  std::vector<std::stop_source> stops;
  {
    const std::lock_guard lock(mutex_);
    control_.advance_to(RunState::kStop);
    stops = roster_.interrupt_all();
    never_started = take_everything(*queue_);
  }
  for (std::stop_source& stop : stops) stop.request_stop();
  try_terminate();
  return never_started;
}

void Pool::try_terminate() {
  Control seen = control();
  while (seen.state() < RunState::kTidying && has_nothing_left_to_run(seen)) {
    const auto keep_alive = shared_from_this();  // the hook may destroy the executor
    const std::lock_guard lock(mutex_);
    if (seen.workers() > 0) return roster_.interrupt_first_if_idle();
    if (!control_.try_change_state(seen, RunState::kTidying)) continue;

    struct TerminateOnExit {
      Pool& pool;
      ~TerminateOnExit() {
        pool.control_.advance_to(RunState::kTerminated);
        pool.terminated_.count_down();
      }
    } const even_if_the_hook_throws{*this};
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
  const bool would_wait_for_itself =
      mutex_.is_held_by_this_thread() ||
      read_roster([](const Roster& roster) { return roster.includes(ThreadState::current()); });
  reporting_exceptions([this] { shutdown(); });
  if (!would_wait_for_itself) join_workers();
  stop_attending();
}

void Pool::join_workers() {
  while (const auto thread = read_roster([](Roster& roster) { return roster.any_thread(); })) {
    thread->join_fully();
    if (const auto stayed = read_roster([&](Roster& roster) { return roster.forget(thread); })) {
      abandon_future_of(stayed->first_task);
      control_.give_up_place();
      stop_attending();
    }
  }
}

// Once the executor and the last worker are gone, nothing can start another for what is queued.
void Pool::stop_attending() noexcept {
  if (attendants_.fetch_sub(1) > 1) return;
  for (const Task& task : take_everything(*queue_)) abandon_future_of(task);
  reporting_exceptions([this] { try_terminate(); });
}

}  // namespace juc::detail
