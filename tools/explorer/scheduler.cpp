#include "tools/explorer/scheduler.hpp"

#include <algorithm>

namespace poolprobe::explorer {
namespace {

constexpr std::size_t kMostOperations = 20'000'000;

// The finaliser of SplitMix64, over both arguments in order.
History mix(History a, std::uint64_t b) {
  History z = a * 0x9e3779b97f4a7c15 + b + 1;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

}  // namespace

VirtualThread::VirtualThread(int number, std::function<void()> entry)
    : id(number),
      body(std::move(entry)),
      fiber(&Scheduler::thread_entry),
      history(mix(0, static_cast<std::uint64_t>(number))) {}

void before_read(const History& object) {
  if (Scheduler* scheduler = Scheduler::active()) scheduler->read(object);
}

void before_write(History& object) {
  if (Scheduler* scheduler = Scheduler::active()) scheduler->write(object);
}

std::optional<std::string> Scheduler::run(std::function<void()> main) {
  running = this;
  current_ = &threads_.emplace_back(0, std::move(main));
  current_->name = "main";
  outside_.switch_to(current_->fiber);
  running = nullptr;
  return abandoned_;
}

void Scheduler::thread_entry() {
  VirtualThread& self = active()->current();
  try {
    self.body();
  } catch (const std::exception& error) {
    active()->abandon(error.what());
  }
  if (self.at_exit != nullptr) self.at_exit();
  self.state = VirtualThread::kEnded;
  self.history = mix(self.history, VirtualThread::kEnded);
  active()->wake(&self);
  active()->reschedule();
  std::terminate();  // an ended thread is never switched to
}

void Scheduler::abandon(std::string reason) {
  abandoned_ = std::move(reason);
  current_->fiber.switch_to(outside_);
  std::terminate();
}

void Scheduler::explore(bool timeouts_race) {
  exploring_ = true;
  timeouts_race_ = timeouts_race;
}

Instant Scheduler::now() {
  if (!unobserved_) current_->history = mix(current_->history, static_cast<std::uint64_t>(now_));
  return now_;
}

void Scheduler::read(const History& object) {
  if (unobserved_) return;
  switch_point();
  current_->history = mix(current_->history, object);
}

void Scheduler::write(History& object) {
  if (unobserved_) return;
  switch_point();
  write_at_once(object);
  written_ = true;
}

void Scheduler::write_at_once(History& object) {
  if (!unobserved_) object = current_->history = mix(current_->history, object);
}

void Scheduler::switch_point() {
  if (++operations_ > kMostOperations) abandon("the scenario never ends");
  if (std::exchange(written_, false)) unobserved([this] { watcher_.after_write(); });
  if (exploring_) reschedule();
}

VirtualThread& Scheduler::start(std::function<void()> body) {
  write_at_once(thread_list_);
  return threads_.emplace_back(static_cast<int>(threads_.size()), std::move(body));
}

void Scheduler::wait(const void* address, Instant deadline) {
  if (unobserved_) abandon("the explorer's own look at the pool would block");
  if (deadline <= now_) return;
  current_->state = VirtualThread::kWaiting;
  current_->waits_on = address;
  current_->deadline = deadline;
  current_->history = mix(current_->history, VirtualThread::kWaiting);
  reschedule();
}

void Scheduler::make_runnable(VirtualThread& thread) {
  thread.state = VirtualThread::kRunnable;
  thread.history = mix(thread.history, VirtualThread::kRunnable);
}

void Scheduler::wake(const void* address) {
  for (VirtualThread& thread : threads_) {
    if (thread.state == VirtualThread::kWaiting && thread.waits_on == address) {
      return make_runnable(thread);
    }
  }
}

void Scheduler::join(fibers::ThreadLocals& locals) {
  const auto& thread = static_cast<VirtualThread&>(locals);
  while (thread.state != VirtualThread::kEnded) wait(&thread, kNever);
}

void Scheduler::settle() {
  current_->state = VirtualThread::kSettling;
  current_->history = mix(current_->history, VirtualThread::kSettling);
  reschedule();
}

bool Scheduler::pass_time() {
  Instant next = kNever;
  for (const VirtualThread& thread : threads_) {
    if (thread.state == VirtualThread::kWaiting) next = std::min(next, thread.deadline);
  }
  if (next == kNever) return false;
  watcher_.time_passed(next - std::exchange(now_, next));
  for (VirtualThread& thread : threads_) {
    if (thread.state == VirtualThread::kWaiting && thread.deadline == next) make_runnable(thread);
  }
  return true;
}

void Scheduler::list_options() {
  std::vector<int>& options = decision_.options;
  options.clear();
  const bool can_go_on = current_->state == VirtualThread::kRunnable;
  if (can_go_on) options.push_back(current_->id);
  bool has_deadline = false;
  decision_.state = mix(static_cast<History>(now_), can_go_on ? current_->id + 1 : 0);
  for (const VirtualThread& thread : threads_) {
    if (thread.state == VirtualThread::kRunnable && &thread != current_)
      options.push_back(thread.id);
    has_deadline |= thread.state == VirtualThread::kWaiting && thread.deadline != kNever;
    decision_.state += thread.history;
  }
  // Only main settles, and it may go on when nobody else can.
  if (options.empty() && threads_.front().state == VirtualThread::kSettling) options.push_back(0);
  decision_.free = can_go_on ? 1 : options.size();
  if (!options.empty() && has_deadline && timeouts_race_) options.push_back(kTimePasses);
}

void Scheduler::reschedule() {
  int next = kTimePasses;
  while (next == kTimePasses) {
    list_options();
    if (!decision_.options.empty()) {
      std::size_t option = 0;
      if (exploring_ && decision_.options.size() > 1) {
        option = strategy_.choose(decision_);
        if (option != 0) choices_.emplace_back(decisions_, option);
        ++decisions_;
      }
      next = decision_.options[option];
    }
    if (next != kTimePasses || pass_time()) continue;
    const auto has_ended = [](auto& thread) { return thread.state == VirtualThread::kEnded; };
    if (std::ranges::all_of(threads_, has_ended)) return current_->fiber.switch_to(outside_);
    unobserved([this] { abandon("stuck: " + watcher_.describe_deadlock()); });
  }
  VirtualThread& from = *current_;
  VirtualThread& to = threads_[static_cast<std::size_t>(next)];
  if (&to != &from) watcher_.before_switch(from);
  if (to.state == VirtualThread::kSettling) make_runnable(to);
  current_ = &to;
  if (&to != &from) from.fiber.switch_to(to.fiber);
}

}  // namespace poolprobe::explorer
