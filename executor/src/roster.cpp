#include "roster.hpp"

#include <algorithm>
#include <mutex>

namespace juc::detail {
namespace {

void interrupt_if_idle(Worker& worker) {
  const std::unique_lock idle(worker.busy, std::try_to_lock);
  if (idle) worker.thread->interrupt();
}

}  // namespace

void Roster::enrol(const std::shared_ptr<Worker>& worker, std::shared_ptr<ThreadState> thread) {
  worker->place = present_.insert(present_.end(), worker);
  worker->thread = std::move(thread);
  largest_size_ = std::max(largest_size_, size());
}

void Roster::strike_off(Worker& worker) {
  // A thread keeps its stack until its handle is dropped.
  leaving_.remove_if([](const auto& thread) { return thread->finished().get_count() == 0; });
  leaving_.push_back(std::move(worker.thread));
  completed_by_leavers_ += worker.completed.load();
  present_.erase(worker.place);
}

std::vector<std::stop_source> Roster::interrupt_all() {
  std::vector<std::stop_source> stops;
  stops.reserve(present_.size());
  for (const auto& worker : present_) stops.push_back(worker->thread->raise_flag());
  return stops;
}

void Roster::interrupt_idle() {
  for (const auto& worker : present_) interrupt_if_idle(*worker);
}

void Roster::interrupt_first_if_idle() {
  if (!present_.empty()) interrupt_if_idle(*present_.front());
}

int Roster::busy_count() const {
  return static_cast<int>(
      std::ranges::count_if(present_, [](const auto& worker) { return worker->busy.is_locked(); }));
}

std::int64_t Roster::completed_count() const {
  std::int64_t count = completed_by_leavers_;
  for (const auto& worker : present_) count += worker->completed.load(std::memory_order_acquire);
  return count;
}

bool Roster::includes(const ThreadState& thread) const {
  return std::ranges::any_of(present_, [&](auto& one) { return one->thread.get() == &thread; }) ||
         std::ranges::any_of(leaving_, [&](auto& one) { return one.get() == &thread; });
}

std::shared_ptr<ThreadState> Roster::any_thread() const {
  if (!leaving_.empty()) return leaving_.front();
  return present_.empty() ? nullptr : present_.front()->thread;
}

std::shared_ptr<Worker> Roster::forget(const std::shared_ptr<ThreadState>& thread) {
  std::shared_ptr<Worker> stayed;
  if (!present_.empty() && present_.front()->thread == thread) {
    stayed = present_.front();
    strike_off(*stayed);
  }
  leaving_.remove(thread);
  return stayed;
}

}  // namespace juc::detail
