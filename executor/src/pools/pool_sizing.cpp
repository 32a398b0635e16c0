// A pool's sizes and keep-alive: their checks, and what changing them does.
#include <algorithm>
#include <string>

#include "pools/pool.hpp"
#include "threads/named_thread_factory.hpp"

namespace juc::detail {
namespace {

void check_sizes(int core, int max) {
  if (core < 0 || max < 1 || max < core) {
    throw IllegalArgumentException(
        "a pool needs 0 <= core size <= maximum size, and a maximum of at least 1; got core " +
        std::to_string(core) + " and maximum " + std::to_string(max));
  }
}

void check_keep_alive(Duration keep_alive, bool core_times_out) {
  if (keep_alive < Duration()) throw IllegalArgumentException("the keep-alive is negative");
  if (keep_alive == Duration() && core_times_out) {
    throw IllegalArgumentException("core threads can only time out with a positive keep-alive");
  }
}

std::string name_in(const PoolOptions& options) {
  if (!options.name.empty()) return options.name;
  const auto* named = options.thread_factory.target<NamedThreadFactory>();
  if (named == nullptr) return "pool";
  constexpr std::string_view kDefaultEnding = "-thread";
  const std::size_t ending = named->prefix.ends_with(kDefaultEnding) ? kDefaultEnding.size() : 0;
  return named->prefix.substr(0, named->prefix.size() - ending);
}

}  // namespace

Pool::Pool(PoolOptions options)
    : core_size_(options.core_pool_size),
      max_size_(options.maximum_pool_size.value_or(options.core_pool_size)),
      keep_alive_(options.keep_alive),
      queue_(std::move(options.queue)),
      hooks_(std::move(options.hooks)),
      decorator_(std::move(options.task_decorator)),
      name_(name_in(options)),
      factory_(std::move(options.thread_factory)),
      handler_(std::move(options.handler)) {
  check_sizes(core_size(), max_size());
  check_keep_alive(keep_alive(), core_times_out());
  if (!queue_) throw IllegalArgumentException("the queue is null");
}

void Pool::interrupt_idle_workers() {
  read_roster([](Roster& roster) { roster.interrupt_idle(); });
  request_stops();
}

void Pool::set_core_size(int size) {
  check_sizes(size, max_size());
  const int old_size = core_size_.exchange(size);
  if (control().workers() > size) return interrupt_idle_workers();
  // Starts a worker for each queued task, up to the rise in size, and stops if the queue empties.
  int tasks_waiting = queue().size();
  for (int place = old_size; place < size && tasks_waiting > 0 && add_idle_core_worker(); ++place) {
    tasks_waiting = queue_->is_empty() ? 0 : tasks_waiting - 1;
  }
}

void Pool::set_max_size(int size) {
  check_sizes(core_size(), size);
  max_size_.store(size);
  if (control().workers() > size) interrupt_idle_workers();
}

void Pool::set_keep_alive(Duration keep_alive) {
  check_keep_alive(keep_alive, core_times_out());
  if (keep_alive < keep_alive_.exchange(keep_alive)) interrupt_idle_workers();
}

void Pool::set_core_times_out(bool times_out) {
  check_keep_alive(keep_alive(), times_out);
  if (!core_times_out_.exchange(times_out) && times_out) interrupt_idle_workers();
}

}  // namespace juc::detail
