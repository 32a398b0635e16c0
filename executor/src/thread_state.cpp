#include "thread_state.hpp"

#include <cstdio>
#include <mutex>
#include <utility>

namespace juc::detail {

void print_uncaught(const std::string& thread_name, const std::exception_ptr& exception) {
  std::fprintf(stderr, "Exception in thread \"%s\": %s\n", thread_name.c_str(),
               message_of(exception).c_str());
}

std::stop_source ThreadState::raise_flag() {
  std::stop_source source(std::nostopstate);
  std::uint32_t before = 0;
  {
    // Under the lock, so that the flag and the token belong to the same run.
    const std::lock_guard lock(mutex_);
    before = word_.fetch_or(kInterrupted);
    source = stop_source_;
  }
  if ((before & kAsleep) != 0) platform::wake(&word_);
  return source;
}

void ThreadState::signal() {
  Atomic<std::uint32_t>* word = &word_;  // the thread may end as soon as it sees the bit
  if ((word->fetch_or(kSignalled) & kAsleep) != 0) platform::wake(word);
}

bool ThreadState::clear_interrupt() { return (word_.fetch_and(~kInterrupted) & kInterrupted) != 0; }

bool ThreadState::park(Instant deadline, bool interruptible) {
  const std::uint32_t reasons = kSignalled | (interruptible ? kInterrupted : 0U);
  std::uint32_t word = word_.fetch_or(kAsleep) | kAsleep;
  while ((word & reasons) == 0 && !has_passed(deadline)) {
    platform::wait(word_, word, deadline);
    word = word_.load();
  }
  return (word_.fetch_and(~(kAsleep | kSignalled)) & kSignalled) != 0;
}

std::stop_token ThreadState::stop_token() {
  const std::lock_guard lock(mutex_);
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
  const std::lock_guard lock(mutex_);
  word_.fetch_and(~kHasToken);
  stop_source_ = std::stop_source(std::nostopstate);
}

ThreadState::~ThreadState() {
  if (joinable_ != 0) platform::detach_thread(joinable_);
}

void ThreadState::start() {
  self_ = shared_from_this();
  try {
    if (!spec_.body) throw IllegalArgumentException("the thread has no body");
    // The lock makes join_fully wait for the handle, however soon the thread ends.
    const std::lock_guard lock(mutex_);
    joinable_ = platform::start_thread(&run, this, spec_.stack_size);
  } catch (...) {
    spec_.body.reset();
    self_.reset();
    finished_.count_down();
    throw;
  }
}

void ThreadState::join_fully() {
  const auto take_handle = [this] {
    const std::lock_guard lock(mutex_);
    return std::exchange(joinable_, 0);
  };
  platform::NativeThread thread = take_handle();
  if (thread == 0) {  // not started yet, or never
    finished_.await_uninterruptibly();
    thread = take_handle();
  }
  if (thread != 0) platform::join_thread(thread);
}

ThreadState& ThreadState::adopt_current_thread() {
  const auto state = std::make_shared<ThreadState>(ThreadSpec{.name = platform::get_thread_name()});
  state->bind_to_current_thread();
  state->self_ = state;
  return *state;
}

void ThreadState::bind_to_current_thread() {
  platform::at_thread_exit(&leave_current_thread);
  platform::thread_slot() = this;
}

void ThreadState::leave_current_thread() {
  ThreadState& state = *platform::thread_slot();
  const std::shared_ptr<ThreadState> last_use = std::move(state.self_);
  state.finished_.count_down();
  platform::thread_slot() = nullptr;
}

void* ThreadState::run(void* self) {
  ThreadState& state = *static_cast<ThreadState*>(self);
  state.bind_to_current_thread();
  platform::set_thread_name(state.name());
  state.run_body();
  state.spec_.uncaught_exception_handler = nullptr;
  state.spec_.body.reset();
  return nullptr;
}

void ThreadState::run_body() noexcept {
  std::exception_ptr uncaught;
  try {
    return spec_.body();
  } catch (...) {
    uncaught = std::current_exception();
  }
  if (!spec_.uncaught_exception_handler) return print_uncaught(name(), uncaught);
  try {
    spec_.uncaught_exception_handler(handle(), uncaught);
  } catch (...) {
    // Ignored: Java does the same, and there is nobody left to tell.
  }
}

}  // namespace juc::detail
