#include "tools/load/play/event_scheduler.hpp"

#include <stdexcept>

namespace poolprobe::load {

void EventScheduler::run(std::function<void()> main) {
  running = this;
  detach(start(std::move(main)));
  current_ = ready_.front();
  ready_.pop_front();
  outside_.switch_to(current_->fiber);
  running = nullptr;
  if (failure_) std::rethrow_exception(failure_);
  if (alive_ > 0) throw std::logic_error("every thread of the load waits, and none will wake");
}

fibers::ThreadLocals& EventScheduler::start(std::function<void()> body) {
  Thread& thread = threads_.emplace_back();
  thread.place = std::prev(threads_.end());
  thread.body = std::move(body);
  ++alive_;
  ready_.push_back(&thread);
  return thread;
}

void EventScheduler::thread_entry() {
  auto& scheduler = *static_cast<EventScheduler*>(running);
  Thread& self = *scheduler.current_;
  try {
    self.body();
    if (self.at_exit != nullptr) self.at_exit();
  } catch (...) {
    scheduler.failure_ = std::current_exception();
  }
  scheduler.end_current();
  std::terminate();  // an ended thread is never switched to
}

void EventScheduler::end_current() {
  if (failure_) return current_->fiber.switch_to(outside_);
  --alive_;
  current_->has_ended = true;
  wake(current_);
  just_ended_.clear();
  if (current_->is_detached) just_ended_.splice(just_ended_.end(), threads_, current_->place);
  run_next();
}

void EventScheduler::join(fibers::ThreadLocals& locals) {
  auto& thread = static_cast<Thread&>(locals);
  while (!thread.has_ended) block(&thread, fibers::kNever);
  threads_.erase(thread.place);
}

void EventScheduler::detach(fibers::ThreadLocals& locals) {
  auto& thread = static_cast<Thread&>(locals);
  thread.is_detached = true;
  if (thread.has_ended) threads_.erase(thread.place);
}

void EventScheduler::sleep_until(Instant deadline) {
  if (deadline > now_) block(nullptr, deadline);
  while (!ready_.empty() || (!deadlines_.empty() && deadlines_.begin()->first == now_))
    block(nullptr, now_);
}

void EventScheduler::wait(const void* address, Instant deadline) {
  if (deadline > now_) block(address, deadline);
}

void EventScheduler::block(const void* address, Instant deadline) {
  current_->sleep = sleepers_.emplace(address, current_);
  current_->deadline =
      deadline == fibers::kNever ? deadlines_.end() : deadlines_.emplace(deadline, current_);
  run_next();
}

void EventScheduler::wake(const void* address) {
  const auto first = sleepers_.lower_bound(address);
  if (first != sleepers_.end() && first->first == address) make_ready(*first->second);
}

void EventScheduler::make_ready(Thread& thread) {
  sleepers_.erase(thread.sleep);
  if (thread.deadline != deadlines_.end()) deadlines_.erase(thread.deadline);
  ready_.push_back(&thread);
}

void EventScheduler::run_next() {
  Thread& from = *current_;
  if (ready_.empty()) {
    if (deadlines_.empty()) return from.fiber.switch_to(outside_);
    now_ = deadlines_.begin()->first;
    make_ready(*deadlines_.begin()->second);
  }
  current_ = ready_.front();
  ready_.pop_front();
  if (current_ != &from) from.fiber.switch_to(current_->fiber);
}

}  // namespace poolprobe::load
