#include "juc/thread.hpp"

#include <atomic>
#include <utility>

#include "threads/named_thread_factory.hpp"
#include "threads/thread_state.hpp"

namespace juc {

using detail::ThreadState;

Thread Thread::start(ThreadSpec spec) {
  const auto state = std::make_shared<ThreadState>(std::move(spec));
  state->start();
  return state->handle();
}

Thread Thread::current() { return ThreadState::current().handle(); }

const std::string& Thread::get_name() const { return state_->name(); }

bool Thread::is_alive() const { return state_->is_alive(); }

bool Thread::is_interrupted() const { return state_->is_interrupted(); }

void Thread::interrupt() const { state_->interrupt(); }

bool Thread::join(Duration timeout) const {
  if (is_alive() && !state_->finished().await(timeout)) return false;
  state_->join_fully();  // so that the caller may unload the code that it ran
  return true;
}

std::optional<ThreadSpec> detail::NamedThreadFactory::operator()(Task worker_loop) const {
  return ThreadSpec{.name = prefix + '-' + std::to_string(++*made),
                    .body = std::move(worker_loop),
                    .uncaught_exception_handler = handler};
}

ThreadFactory named_thread_factory(std::string prefix, UncaughtExceptionHandler handler) {
  return detail::NamedThreadFactory{std::move(prefix), std::move(handler)};
}

ThreadFactory default_thread_factory() {
  static std::atomic<std::int64_t> made;
  return named_thread_factory("pool-" + std::to_string(++made) + "-thread");
}

namespace this_thread {

void interrupt() { ThreadState::current().interrupt(); }

bool is_interrupted() { return ThreadState::current().is_interrupted(); }

bool interrupted() { return ThreadState::current().clear_interrupt(); }

void sleep(Duration length) {
  if (length < Duration()) throw IllegalArgumentException("the time to sleep is negative");
  ThreadState& self = ThreadState::current();
  self.park(detail::deadline_after(length), /*interruptible=*/true);
  self.throw_if_interrupted();
}

std::stop_token get_stop_token() { return ThreadState::current().stop_token(); }

}  // namespace this_thread
}  // namespace juc
