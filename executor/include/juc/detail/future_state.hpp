// What the handles of one future share. Safe from any thread.
//
// One atomic word holds the status, a bit for "somebody waits" and the thread that runs the body:
//
//   pending, no runner --claim--> pending, runner --+--> succeeded | failed
//        |     ^                     |              |
//        |     +---- periodic -------|--------------+
//        +--------> cancelled <------+
//
// 1. The status leaves `pending` once. Whoever changes it wakes the waiters, tells the listener,
//    and calls done().
// 2. Only the thread that has claimed the word touches the body and writes the result. If nobody
//    has, the canceller drops the body.
// 3. The canceller of a running future holds mutex_ from before it changes the status until its
// interrupt is delivered,
//    and a runner that finds itself cancelled passes through mutex_. So no interrupt comes late.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <utility>

#include "juc/detail/counted.hpp"
#include "juc/detail/mutex.hpp"
#include "juc/detail/wait_list.hpp"
#include "juc/duration.hpp"
#include "juc/identity.hpp"

namespace juc::detail {

// A scheduled pool's part of a future.
class Schedule : public Cached {
 public:
  virtual ~Schedule() = default;
  virtual void run() = 0;
  virtual void after_cancel() = 0;
  virtual Duration delay() const = 0;
  virtual bool is_periodic() const = 0;
};

class FutureState;

// Learns of a future's end, on the thread that brings it about.
class Listener : public Counted {
 public:
  virtual void future_is_done(FutureState& future) = 0;
};

class FutureState : public Counted {
 public:
  enum Status : std::uintptr_t { kPending, kSucceeded, kFailed, kCancelled };

  Ticket ticket() const { return ticket_; }
  Label label() const { return label_; }
  Status status() const { return status_of(word_.load()); }

  void run() { schedule_ != nullptr ? schedule_->run() : run_once(); }
  void run_once();
  // Runs the body and leaves the future pending. False if it was cancelled, threw or did not run.
  bool run_and_stay_pending();
  bool cancel(bool interrupt) { return cancel(interrupt, /*is_abandoned=*/false); }
  // Cancels a future that will never be run, and whatever it wraps.
  void abandon();

  // False on timeout. Throws InterruptedException, unless the future is already done.
  bool wait_for(Duration timeout);
  // Waits, and returns only if the future succeeded.
  void require_success(Duration timeout);

  // Waits, and returns what stands in the way of a value, if anything.
  std::exception_ptr await_failure(Duration timeout);

  // Only once the status is kFailed.
  const std::exception_ptr& failure() const { return failure_; }

  // A future has one listener, so this gives the earlier one if there is any. Null if it is done.
  Ref<Listener> listen(Ref<Listener> listener);

  // Set once, before the future is shared with another thread.
  void set_schedule(std::unique_ptr<Schedule> schedule) { schedule_ = std::move(schedule); }
  Schedule* schedule() const { return schedule_.get(); }

 protected:
  explicit FutureState(Label label, bool has_user_destructor_or_hook = true)
      : has_user_destructor_or_hook_(has_user_destructor_or_hook), label_(label) {}

 private:
  static constexpr std::uintptr_t kStatusBits = 3;
  static constexpr std::uintptr_t kHasWaiters = 4;
  static constexpr std::uintptr_t kRunnerBits = ~std::uintptr_t{7};
  static Status status_of(std::uintptr_t word) { return static_cast<Status>(word & kStatusBits); }

  virtual void call_body() = 0;
  virtual void drop_body() noexcept = 0;
  virtual void drop_value() noexcept {}
  virtual void done() {}
  virtual FutureState* wrapped() const { return nullptr; }
  virtual void abandon_body() noexcept {}

  bool cancel(bool interrupt, bool is_abandoned);
  bool cancel_under_lock(std::uintptr_t& word, bool interrupt, Ref<Listener>& listener)
      JUC_EXCLUDES(mutex_);
  bool claim();
  Status try_body() JUC_EXCLUDES(mutex_);
  bool release_claim(Status status, Ref<Listener>& listener) JUC_EXCLUDES(mutex_);
  void finish_run(Status status) JUC_EXCLUDES(mutex_);

  const bool has_user_destructor_or_hook_;
  Atomic<std::uintptr_t> word_{kPending};
  Mutex mutex_;
  WaitList waiters_ JUC_GUARDED_BY(mutex_);
  Ref<Listener> listener_ JUC_GUARDED_BY(mutex_);
  const Ticket ticket_ = Ticket::issue();
  const Label label_;
  std::exception_ptr failure_;
  std::unique_ptr<Schedule> schedule_;
};

using FutureRef = Ref<FutureState>;

template <class F>
concept HasFuture = requires(const F& function) { function.juc_future()->ticket(); };

template <class F>
FutureState* future_of(const F& function) {
  if constexpr (HasFuture<F>) {
    return function.juc_future();
  } else {
    return nullptr;
  }
}

}  // namespace juc::detail
