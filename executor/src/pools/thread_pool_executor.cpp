#include "juc/thread_pool_executor.hpp"

#include <array>
#include <charconv>
#include <string_view>
#include <utility>

#include "os/assert.hpp"
#include "pools/pool.hpp"
#include "pools/rejection.hpp"
#include "tasks/decorated.hpp"

namespace juc {

using detail::Roster;

ThreadPoolExecutor::ThreadPoolExecutor(PoolOptions options)
    : pool_(std::make_shared<detail::Pool>(std::move(options))) {}

ThreadPoolExecutor::ThreadPoolExecutor(std::in_place_t, std::shared_ptr<detail::Pool> pool)
    : pool_(std::move(pool)) {}

ThreadPoolExecutor::~ThreadPoolExecutor() { close(); }

void ThreadPoolExecutor::close() noexcept {
  refuse_stages();  // first, or a handler might drop them in silence
  pool_->close();
}

void ThreadPoolExecutor::execute(Task task) {
  if (ThreadPoolExecutor::try_execute(task)) return;
  // A throw costs as much again for each frame that it leaves, and more for one with destructors.
  if (pool_->handler().holds<AbortPolicy>() && !pool_->is_inherited())
    throw detail::rejection_from(*this);
  hand_to_handler(task);
}

bool ThreadPoolExecutor::try_execute(Task& task) {
  detail::require_not_empty(task);
  if (pool_->decorator()) detail::decorate_once(task, pool_->decorator(), this);
  return pool_->admit(task);
}

void ThreadPoolExecutor::reject(Task task) { hand_to_handler(task); }

[[gnu::noinline]] void ThreadPoolExecutor::hand_to_handler(Task& task) {
  JUC_ASSERT(task);  // Pool's invariant 1: a refused task stays with the caller
  // Not through the handler, which might drop the task in silence, as after a shutdown.
  if (pool_->is_inherited())
    throw RejectedExecutionException("task rejected: the pool's threads did not survive fork()");
  (*pool_->handler().get())(std::move(task), *this);
}

void ThreadPoolExecutor::abandon_unlisted_tasks() {
  std::shared_ptr(pool_)->abandon_unlisted_tasks();
}

// Calls that can reach a hook or drop a task work on a copy of the pointer, since either may
// destroy the executor.
void ThreadPoolExecutor::shutdown() { std::shared_ptr(pool_)->shutdown(); }

std::vector<Task> ThreadPoolExecutor::shutdown_now() {
  return std::shared_ptr(pool_)->shutdown_now();
}

bool ThreadPoolExecutor::await_termination(Duration timeout) {
  return pool_->await_termination(timeout);
}

RunState ThreadPoolExecutor::get_run_state() const { return pool_->control().state(); }

bool ThreadPoolExecutor::is_shutdown() const { return get_run_state() != RunState::kRunning; }

bool ThreadPoolExecutor::is_terminating() const {
  const RunState state = get_run_state();
  return state != RunState::kRunning && state != RunState::kTerminated;
}

bool ThreadPoolExecutor::is_terminated() const { return get_run_state() == RunState::kTerminated; }

bool ThreadPoolExecutor::prestart_core_thread() { return pool_->add_idle_core_worker(); }

int ThreadPoolExecutor::prestart_all_core_threads() {
  int started = 0;
  while (prestart_core_thread()) ++started;
  return started;
}

BlockingQueue& ThreadPoolExecutor::get_queue() const { return pool_->queue(); }

bool ThreadPoolExecutor::remove(Ticket ticket) {
  return static_cast<bool>(std::shared_ptr(pool_)->remove(ticket));
}

bool ThreadPoolExecutor::remove(const AnyFuture& future) {
  return std::shared_ptr(pool_)->remove(*future.juc_state());
}

void ThreadPoolExecutor::purge() { std::shared_ptr(pool_)->purge(); }

int ThreadPoolExecutor::get_core_pool_size() const { return pool_->core_size(); }

void ThreadPoolExecutor::set_core_pool_size(int size) { pool_->set_core_size(size); }

int ThreadPoolExecutor::get_maximum_pool_size() const { return pool_->max_size(); }

void ThreadPoolExecutor::set_maximum_pool_size(int size) { pool_->set_max_size(size); }

Duration ThreadPoolExecutor::get_keep_alive_time() const { return pool_->keep_alive(); }

void ThreadPoolExecutor::set_keep_alive_time(Duration keep_alive) {
  pool_->set_keep_alive(keep_alive);
}

bool ThreadPoolExecutor::allows_core_thread_time_out() const { return pool_->core_times_out(); }

void ThreadPoolExecutor::allow_core_thread_time_out(bool allow) {
  pool_->set_core_times_out(allow);
}

ThreadFactory ThreadPoolExecutor::get_thread_factory() const { return *pool_->factory().get(); }

void ThreadPoolExecutor::set_thread_factory(ThreadFactory factory) {
  pool_->factory().set(std::move(factory));
}

RejectedExecutionHandler ThreadPoolExecutor::get_rejected_execution_handler() const {
  return *pool_->handler().get();
}

void ThreadPoolExecutor::set_rejected_execution_handler(RejectedExecutionHandler handler) {
  pool_->handler().set(std::move(handler));
}

int ThreadPoolExecutor::get_pool_size() const {
  // A worker that is no longer counted may still be on the roster when the pool terminates.
  return pool_->read_roster([this](const Roster& roster) {
    return get_run_state() >= RunState::kTidying ? 0 : roster.size();
  });
}

int ThreadPoolExecutor::get_active_count() const {
  return pool_->read_roster([](const Roster& roster) { return roster.busy_count(); });
}

int ThreadPoolExecutor::get_largest_pool_size() const {
  return pool_->read_roster([](const Roster& roster) { return roster.largest_size(); });
}

std::int64_t ThreadPoolExecutor::get_task_count() const { return get_statistics().task_count; }

std::int64_t ThreadPoolExecutor::get_completed_task_count() const {
  return pool_->read_roster([](const Roster& roster) { return roster.completed_count(); });
}

int ThreadPoolExecutor::get_worker_count() const { return pool_->control().workers(); }

PoolStatistics ThreadPoolExecutor::get_statistics() const {
  PoolStatistics counts = pool_->read_roster([](const Roster& roster) {
    return PoolStatistics{.pool_size = roster.size(),
                          .active_count = roster.busy_count(),
                          .largest_pool_size = roster.largest_size(),
                          .completed_task_count = roster.completed_count()};
  });
  counts.queue_size = get_queue().size();  // not under the pool's lock: the queue may be the user's
  counts.run_state = get_run_state();
  if (counts.run_state >= RunState::kTidying) counts.pool_size = 0;
  counts.task_count = counts.completed_task_count + counts.active_count + counts.queue_size;
  return counts;
}

std::string ThreadPoolExecutor::to_string() const {
  constexpr std::size_t kRoomForTheCounts = 160;
  const PoolStatistics counts = get_statistics();
  std::string text;
  text.reserve(pool_->name().size() + kRoomForTheCounts);
  const auto add = [&text](std::string_view what, std::int64_t count) {
    std::array<char, 20> digits;
    text.append(what).append(
        digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), count).ptr);
  };
  text.append(pool_->name())
      .append(counts.run_state == RunState::kRunning      ? "[Running"
              : counts.run_state == RunState::kTerminated ? "[Terminated"
                                                          : "[Shutting down");
  add(", pool size = ", counts.pool_size);
  add(", active threads = ", counts.active_count);
  add(", queued tasks = ", counts.queue_size);
  add(", completed tasks = ", counts.completed_task_count);
  text += ']';
  return text;
}

}  // namespace juc
