#include "threads/thread_state.hpp"

#include <mutex>
#include <utility>

#include "juc/detail/cleanup.hpp"
#include "os/mutex_lock.hpp"
#include "threads/last_resort.hpp"

namespace juc::detail {

std::stop_source ThreadState::raise_flag() {
  std::stop_source source(std::nostopstate);
  std::uint32_t before = 0;
  {
    // Under the lock, so that the flag and the token belong to the same run.
    const MutexLock lock(mutex_);
    before = word_.fetch_or(kInterrupted);
    source = stop_source_;
  }
  if ((before & kAsleep) != 0) platform::wake(&word_);
  return source;
}

void ThreadState::signal() {
  if ((word_.load() & kAsleep) != 0) latest_wake_up_ = {platform::now(), current_cpu()};
  Atomic<std::uint32_t>* word = &word_;  // the thread may end as soon as it sees the bit
  if ((word->fetch_or(kSignalled) & kAsleep) != 0) platform::wake(word);
}

bool ThreadState::clear_interrupt() { return (word_.fetch_and(~kInterrupted) & kInterrupted) != 0; }

bool ThreadState::park(Instant deadline, bool interruptible) {
  const std::uint32_t reasons = kSignalled | (interruptible ? kInterrupted : 0U);
  std::uint32_t word = word_.fetch_or(kAsleep) | kAsleep;
  while ((word & reasons) == 0 && !has_passed(deadline)) {
    give_back_cached_blocks();
    platform::wait(word_, word, deadline);
    word = word_.load();
  }
  return (word_.fetch_and(~(kAsleep | kSignalled)) & kSignalled) != 0;
}

std::stop_token ThreadState::stop_token() {
  const MutexLock lock(mutex_);
  const bool interrupted = (word_.fetch_or(kHasToken) & kInterrupted) != 0;
  // A source cannot be reset, so a cleared flag needs a new one.
  if (!stop_source_.stop_possible() || (stop_source_.stop_requested() && !interrupted)) {
    stop_source_ = std::stop_source();
    if (interrupted) stop_source_.request_stop();
  }
  return stop_source_.get_token();
}

void ThreadState::drop_stop_token() {
  if ((word_.load() & kHasToken) == 0) return;
  const MutexLock lock(mutex_);
  word_.fetch_and(~kHasToken);
  stop_source_ = std::stop_source(std::nostopstate);
}

ThreadState::~ThreadState() {
  // After a fork the handle may have been given to a new thread.
  if (joinable_ != 0 && process_ == cached_process_id) platform::detach_thread(joinable_);
}

void ThreadState::start() {
  self_ = shared_from_this();
  Cleanup if_it_fails([this] {
    spec_.body.reset();
    self_.reset();
    finished_.count_down();
  });
  handle_mutex_.assume_held();  // since the constructor
  const MutexLock lock(handle_mutex_, std::adopt_lock);
  if (!spec_.body) throw IllegalArgumentException("the thread has no body");
  joinable_ = platform::start_thread(&run, this, spec_.stack_size);
  if_it_fails.dismiss();
}

void ThreadState::join_fully() {
  if (process_ != cached_process_id) return;
  platform::NativeThread thread = 0;
  {
    const MutexLock lock(handle_mutex_);
    thread = std::exchange(joinable_, 0);
  }
  if (thread != 0) platform::join_thread(thread);
}

ThreadState& ThreadState::adopt_current_thread() {
  const auto state = std::make_shared<ThreadState>(ThreadSpec{.name = platform::get_thread_name()});
  state->handle_mutex_.assume_held();  // since the constructor
  state->handle_mutex_.unlock();
  state->self_ = state;
  platform::thread_slot() = state.get();
  platform::at_thread_exit(&leave_current_thread);
  return *state;
}

void ThreadState::leave_current_thread() {
  ThreadState& state = *platform::thread_slot();
  const std::shared_ptr<ThreadState> last_use = std::move(state.self_);
  state.finished_.count_down();
  platform::thread_slot() = nullptr;
}

void* ThreadState::run(void* self) {
  ThreadState& state = *static_cast<ThreadState*>(self);
  platform::thread_slot() = &state;
  platform::set_thread_name(state.name());
  const Cleanup however_it_ends([&state] { state.end_body(); });
  state.run_body();
  return nullptr;
}

void ThreadState::run_body() {
  const std::exception_ptr uncaught = exception_from([this] { spec_.body(); });
  if (!uncaught) return;
  if (!spec_.uncaught_exception_handler) return print_uncaught(uncaught);
  // As in Java, what the handler throws is ignored: there is nobody left to tell.
  exception_from([&] { spec_.uncaught_exception_handler(handle(), uncaught); });
}

void ThreadState::end_body() noexcept {
  // An interrupt was meant for the body. Destructors come next, and could not throw for it.
  drop_stop_token();
  clear_interrupt();
  spec_.uncaught_exception_handler = nullptr;
  spec_.body.reset();
  if (!platform::at_thread_exit(&leave_current_thread)) leave_current_thread();
}

}  // namespace juc::detail
