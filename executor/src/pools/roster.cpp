#include "pools/roster.hpp"

#include <algorithm>
#include <mutex>

#include "os/assert.hpp"
#include "os/mutex_lock.hpp"

namespace juc::detail {

void Roster::add(const std::shared_ptr<Worker>& worker) {
  JUC_ASSERT(!worker->was_added);
  worker->place = present_.insert(present_.end(), worker);
  worker->was_added = worker->is_present = true;
  worker->idle_count = &idle_count_;
  largest_size_ = std::max(largest_size_, size());
}

void Roster::mark_leaving(Worker& worker) {
  JUC_ASSERT(worker.is_present);
  completed_by_leavers_ += worker.completed.load();
  worker.is_present = false;
  if (worker.is_idle) idle_count_.fetch_sub(1);
  leaving_.splice(leaving_.end(), present_, worker.place);
}

void Roster::interrupt(Worker& worker) {
  std::stop_source stop = worker.thread->raise_flag();
  if (!stop.stop_possible()) return;
  worker.stop_to_request = std::move(stop);
  may_have_stops_ = true;
}

void Roster::interrupt_if_idle(Worker& worker) {
  if (!worker.busy.try_lock()) return;
  const MutexLock keeps_it_idle(worker.busy, std::adopt_lock);
  interrupt(worker);
}

void Roster::interrupt_all() {
  for (const auto& worker : present_) interrupt(*worker);
}

void Roster::interrupt_idle() {
  for (const auto& worker : present_) interrupt_if_idle(*worker);
}

void Roster::interrupt_first_if_idle() {
  if (!present_.empty()) interrupt_if_idle(*present_.front());
}

std::stop_source Roster::take_stop() {
  std::stop_source stop(std::nostopstate);
  if (!may_have_stops_) return stop;
  for (const Workers* workers : {&present_, &leaving_}) {
    for (const auto& worker : *workers) {
      stop.swap(worker->stop_to_request);
      if (stop.stop_possible()) return stop;
    }
  }
  may_have_stops_ = false;
  return stop;
}

std::int64_t Roster::completed_count() const {
  std::int64_t count = completed_by_leavers_;
  for (const auto& worker : present_) count += worker->completed.load();
  return count;
}

bool Roster::includes(const ThreadState* thread) const {
  const auto is_its = [thread](const auto& worker) { return worker->thread.get() == thread; };
  return std::ranges::any_of(present_, is_its) || std::ranges::any_of(leaving_, is_its);
}

std::shared_ptr<Worker> Roster::any_worker() const {
  if (!leaving_.empty()) return leaving_.front();
  return present_.empty() ? nullptr : present_.front();
}

bool Roster::forget(const std::shared_ptr<Worker>& worker) {
  const bool was_present = worker->is_present;
  if (was_present) mark_leaving(*worker);
  // Another worker may have taken it as finished.
  if (const auto place = std::ranges::find(leaving_, worker); place != leaving_.end())
    leaving_.erase(place);
  return was_present;
}

Workers Roster::take_finished() {
  Workers finished;
  for (auto next = leaving_.begin(); next != leaving_.end();) {
    const auto worker = next++;
    if ((*worker)->thread->is_alive() || (*worker)->stop_to_request.stop_possible()) continue;
    finished.splice(finished.end(), leaving_, worker);
  }
  return finished;
}

}  // namespace juc::detail
