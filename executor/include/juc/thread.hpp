// Threads with Java's interruption, made cooperative.
//
// Every thread, the library's or not, has an interrupt flag. The library's blocking calls throw
// InterruptedException when it is set, and clear it. Nothing else notices it: to wake your own
// blocking code, use this_thread::get_stop_token().
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "juc/duration.hpp"
#include "juc/task.hpp"

namespace juc {

namespace detail {
class ThreadState;
}

class Thread;

// Runs on a thread whose body threw, just before it ends. What it throws is ignored.
using UncaughtExceptionHandler = std::function<void(const Thread&, const std::exception_ptr&)>;

// A thread that has not been started.
struct ThreadSpec {
  std::string name{};  // the OS shows 15 bytes: a longer name loses its middle there
  Task body{};
  UncaughtExceptionHandler uncaught_exception_handler{};  // none: print to stderr, as Java does
  std::size_t stack_size = 0;  // 0: the system's default; a small one is rounded up
};

// A handle, safe to copy and to use from any thread. Dropping it leaves the thread running.
class Thread {
 public:
  // What the caller did before happens before the body starts. Throws ThreadStartException if the
  // system refuses, and IllegalArgumentException if there is no body.
  static Thread start(ThreadSpec spec);
  // Works on any thread, also one that the library did not start.
  static Thread current();

  const std::string& get_name() const;
  bool is_alive() const;
  bool is_interrupted() const;
  // Sets the flag, wakes the thread from an interruptible wait, and runs its stop token's callbacks
  // here. What the caller did before happens before the thread sees the flag.
  void interrupt() const;

  // Waits for the thread to end. What its body did happens before a true result. False on timeout.
  // Throws InterruptedException, unless the thread has ended already.
  bool join(Duration timeout = Duration::forever()) const;

  friend bool operator==(const Thread&, const Thread&) = default;

 private:
  friend class detail::ThreadState;
  explicit Thread(std::shared_ptr<detail::ThreadState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::ThreadState> state_;
};

// Describes a worker's thread, whose body must run `worker_loop` once; or declines to.
// May be called from several threads at once.
using ThreadFactory = std::function<std::optional<ThreadSpec>(Task worker_loop)>;

// Names its threads PREFIX-1, PREFIX-2, ...
ThreadFactory named_thread_factory(std::string prefix, UncaughtExceptionHandler handler = {});

// Names its threads pool-N-thread-M, where N counts these factories.
ThreadFactory default_thread_factory();

namespace this_thread {

// These two set and read this thread's flag.
void interrupt();
bool is_interrupted();
// Returns the flag and clears it, as Thread.interrupted() does.
bool interrupted();

// Throws InterruptedException, and IllegalArgumentException for a negative length.
void sleep(Duration length);

// A token that is stopped when this thread is interrupted, or already is. On a worker it belongs
// to the current run of the current task. Its callbacks run on the interrupting thread.
std::stop_token get_stop_token();

}  // namespace this_thread
}  // namespace juc
