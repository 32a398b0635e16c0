// What the library knows of one thread: its interrupt flag, its place to sleep, and its life.
//
// The flag and the wake-up signal share the word that the thread sleeps on, so neither is missed.
#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>

#include "juc/detail/anchor.hpp"
#include "juc/detail/mutex.hpp"
#include "juc/synchronizers.hpp"
#include "juc/thread.hpp"
#include "os/platform.hpp"
#include "os/process.hpp"
#include "threads/adaptive_spin.hpp"

namespace juc::detail {

struct Nesting;

class ThreadState : public std::enable_shared_from_this<ThreadState> {
 public:
  explicit ThreadState(ThreadSpec spec) : spec_(std::move(spec)) { handle_mutex_.lock(); }
  ~ThreadState();

  static ThreadState& current() {
    ThreadState* state = platform::thread_slot();
    return state != nullptr ? *state : adopt_current_thread();
  }

  Thread handle() { return Thread(shared_from_this()); }
  const std::string& name() const { return spec_.name; }

  // For any thread.
  void interrupt() { raise_flag().request_stop(); }
  // The half of an interrupt that runs no user code. Request the stop once no lock is held.
  [[nodiscard]] std::stop_source raise_flag();
  bool is_interrupted() const { return (word_.load() & kInterrupted) != 0; }
  // Ends the thread's current or next park(). Only for the waker that has chosen its Waiter.
  void signal();

  // For the thread itself.
  bool clear_interrupt();
  void throw_if_interrupted() {
    if (is_interrupted() && clear_interrupt()) throw InterruptedException();
  }
  bool is_signalled() const { return (word_.load() & kSignalled) != 0; }
  // True if signalled; false at the deadline or, if interruptible, once the flag is set.
  bool park(Instant deadline, bool interruptible);
  std::stop_token stop_token();
  void drop_stop_token();
  // Whether the flag is set or a stop token is out: one load, for the worker's loop.
  bool has_interrupt_state() const { return (word_.load() & (kInterrupted | kHasToken)) != 0; }
  AdaptiveSpin& spin() { return spin_; }
  AdaptiveSpin& spin_for_work() { return spin_for_work_; }
  WakeUp latest_wake_up() const { return latest_wake_up_; }
  unsigned& futures_found_done() { return futures_found_done_; }  // since its latest wait for one
  const Anchor::Visit*& innermost_visit() { return innermost_visit_; }
  const Nesting*& innermost_nesting() { return innermost_nesting_; }

  // Its life. A thread whose start fails counts as finished.
  void start();
  CountDownLatch& finished() { return finished_; }
  bool is_alive() const { return !was_lost_in_fork() && finished_.get_count() > 0; }
  // Waits until the thread has left this library's code, and frees its stack. It needs no memory.
  // Only the first caller waits.
  void join_fully();

 private:
  enum : std::uint32_t { kInterrupted = 1, kSignalled = 2, kAsleep = 4, kHasToken = 8 };

  static ThreadState& adopt_current_thread();
  static void* run(void* self);
  static void leave_current_thread();
  void run_body();
  void end_body() noexcept;
  // Whether this is the child of a fork that another thread made.
  bool was_lost_in_fork() const {
    return process_ != cached_process_id && platform::thread_slot() != this;
  }

  Atomic<std::uint32_t> word_{0};
  WakeUp latest_wake_up_;  // written by the waker, before its signal
  AdaptiveSpin spin_{AdaptiveSpin::kForAResult};
  AdaptiveSpin spin_for_work_{AdaptiveSpin::kForWork};
  unsigned futures_found_done_ = 0;
  const Anchor::Visit* innermost_visit_ = nullptr;
  const Nesting* innermost_nesting_ = nullptr;

  Mutex mutex_;
  std::stop_source stop_source_ JUC_GUARDED_BY(mutex_){std::nostopstate};

  Mutex handle_mutex_;  // held from construction until the thread has started, or failed to
  platform::NativeThread joinable_ JUC_GUARDED_BY(handle_mutex_) = 0;
  const int process_ = cached_process_id;

  ThreadSpec spec_;
  std::shared_ptr<ThreadState> self_;  // keeps this alive while the thread is
  CountDownLatch finished_{1};
};

}  // namespace juc::detail
