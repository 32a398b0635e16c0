/// @file
/// Threads with Java's interruption, made cooperative.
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

/// Runs on a thread whose body threw, just before it ends. What it throws is ignored.
using UncaughtExceptionHandler = std::function<void(const Thread&, const std::exception_ptr&)>;

/// A thread that has not been started.
struct ThreadSpec {
  /// Its name. The OS shows 15 bytes: a longer name loses its middle there.
  std::string name{};
  /// What the thread runs. Must not be empty.
  Task body{};
  /// Gets what the body throws. If it is empty, that is printed to stderr, as in Java.
  UncaughtExceptionHandler uncaught_exception_handler{};
  /// In bytes. Zero means the system's default; a small size is rounded up.
  std::size_t stack_size = 0;
};

/// A handle to a thread, safe to copy and to use from any thread. Dropping it leaves the thread
/// running.
///
/// Every thread, the library's or not, has an interrupt flag. The library's blocking calls throw
/// InterruptedException when it is set, and clear it. Nothing else notices it: to wake your own
/// blocking code, use this_thread::get_stop_token().
class Thread {
 public:
  /// Starts a thread. What the caller did before happens before the body starts. Throws
  /// ThreadStartException if the system refuses, and IllegalArgumentException if there is no body.
  static Thread start(ThreadSpec spec);
  /// The calling thread, also one that the library did not start.
  static Thread current();

  /// Its whole ThreadSpec::name. For a thread that the library did not start, the name that the OS
  /// had for it when the library first saw it.
  const std::string& get_name() const;
  /// True until the thread has ended. Never waits.
  bool is_alive() const;
  /// Whether its interrupt flag is set. Does not clear it.
  bool is_interrupted() const;
  /// Sets the flag, wakes the thread from an interruptible wait, and runs its stop token's
  /// callbacks here. What the caller did before happens before the thread sees the flag.
  void interrupt() const;

  /// Waits for the thread to end. What its body did happens before a true result. False on timeout.
  /// Throws InterruptedException, unless the thread has ended already.
  bool join(Duration timeout = Duration::forever()) const;

  /// Whether both are handles to the same thread.
  friend bool operator==(const Thread&, const Thread&) = default;

 private:
  friend class detail::ThreadState;
  explicit Thread(std::shared_ptr<detail::ThreadState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::ThreadState> state_;
};

/// Describes a worker's thread, whose body must run `worker_loop` once; or declines to.
/// May be called from several threads at once.
using ThreadFactory = std::function<std::optional<ThreadSpec>(Task worker_loop)>;

/// A factory that names its threads PREFIX-1, PREFIX-2 and so on, and gives each `handler`.
ThreadFactory named_thread_factory(std::string prefix, UncaughtExceptionHandler handler = {});

/// A factory that names its threads pool-N-thread-M, where N counts these factories.
ThreadFactory default_thread_factory();

/// The calling thread's interrupt flag, and ways to heed it. See Thread.
namespace this_thread {

/// Interrupts this thread, as Thread::interrupt does.
void interrupt();
/// Whether this thread's flag is set. Does not clear it.
bool is_interrupted();
/// Returns the flag and clears it, as Java's `Thread.interrupted` does.
bool interrupted();

/// Waits for `length`. Throws InterruptedException if the flag is set on entry or while it waits,
/// and IllegalArgumentException for a negative length.
void sleep(Duration length);

/// A token that is stopped when this thread is interrupted, or already is. On a worker it belongs
/// to the current run of the current task. Its callbacks run on the interrupting thread.
std::stop_token get_stop_token();

}  // namespace this_thread
}  // namespace juc
