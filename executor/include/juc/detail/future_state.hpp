// What the handles of one future share. Safe from any thread.
//
// One atomic word holds the status, a bit for "somebody waits" and the thread that runs the body:
//
//   pending, no runner --claim--> pending, runner --+--> succeeded | failed
//        |     ^                     |              |
//        |     +---- periodic -------|--------------+
//        +--------> cancelled <------+
//
// 1. The status leaves `pending` once. Whoever changes it wakes the waiters, then calls done().
// 2. Only the thread that has claimed the word touches the body and writes the result. If nobody
//    has, the canceller drops the body.
// 3. A canceller holds mutex_ from before it changes the status until its interrupt is delivered,
//    and a runner that finds itself cancelled passes through mutex_. So no interrupt comes late.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <utility>

#include "juc/detail/disposable.hpp"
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

class FutureState : public Disposable {
 public:
  enum Status : std::uintptr_t { kPending, kSucceeded, kFailed, kCancelled };

  Ticket ticket() const { return ticket_; }
  Label label() const { return label_; }
  Status status() const { return status_of(word_.load()); }

  void run() { schedule_ != nullptr ? schedule_->run() : run_once(); }
  void run_once();
  // Runs the body and leaves the future pending. False if it was cancelled, threw or did not run.
  bool run_and_stay_pending();
  bool cancel(bool interrupt);
  // Cancels a future that will never be run, and the one that it wraps.
  void abandon();

  // False on timeout. Throws InterruptedException, unless the future is already done.
  bool wait_for(Duration timeout);
  // Waits, and returns only if the future succeeded.
  void require_success(Duration timeout);

  // Set once, before the future is shared with another thread.
  void set_schedule(std::unique_ptr<Schedule> schedule) { schedule_ = std::move(schedule); }
  Schedule* schedule() const { return schedule_.get(); }

 protected:
  explicit FutureState(Label label) : label_(label) {}

 private:
  friend class FutureRef;

  static constexpr std::uintptr_t kStatusBits = 3;
  static constexpr std::uintptr_t kHasWaiters = 4;
  static constexpr std::uintptr_t kRunnerBits = ~std::uintptr_t{7};
  static Status status_of(std::uintptr_t word) { return static_cast<Status>(word & kStatusBits); }

  virtual void call_body() = 0;
  virtual void drop_body() noexcept = 0;
  virtual void drop_value() noexcept {}
  virtual void done() {}
  virtual FutureState* wrapped() const { return nullptr; }

  bool claim();
  Status try_body() JUC_EXCLUDES(mutex_);
  bool release_claim(Status status) JUC_EXCLUDES(mutex_);
  void finish_run(Status status) JUC_EXCLUDES(mutex_);
  void wake_waiters() JUC_EXCLUDES(mutex_);

  Atomic<std::uintptr_t> word_{kPending};
  std::atomic<std::uint32_t> references_{1};
  Mutex mutex_;
  WaitList waiters_ JUC_GUARDED_BY(mutex_);
  const Ticket ticket_ = Ticket::issue();
  const Label label_;
  std::exception_ptr failure_;
  std::unique_ptr<Schedule> schedule_;
};

// A counted reference: one pointer, where std::shared_ptr takes two.
class FutureRef {
 public:
  // Takes over the reference that a new state starts with.
  static FutureRef adopt(FutureState* state) { return FutureRef(state); }

  // A copy that costs no atomic operation, for a state that no other thread knows yet.
  FutureRef copy_before_sharing() const {
    auto& count = state_->references_;
    count.store(count.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    return FutureRef(state_);
  }

  explicit FutureRef(FutureState& state) : state_(&state) { retain(); }
  FutureRef(const FutureRef& other) noexcept : state_(other.state_) { retain(); }
  FutureRef(FutureRef&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}

  FutureRef& operator=(FutureRef other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }

  ~FutureRef() {
    // Each release pairs with the acquire of the thread that deletes.
    if (state_ != nullptr && (state_->references_.load(std::memory_order_acquire) == 1 ||
                              state_->references_.fetch_sub(1, std::memory_order_acq_rel) == 1)) {
      state_->dispose();
    }
  }

  FutureState& operator*() const { return *state_; }
  FutureState* operator->() const { return state_; }

 private:
  explicit FutureRef(FutureState* state) : state_(state) {}

  void retain() {
    if (state_ != nullptr) state_->references_.fetch_add(1, std::memory_order_relaxed);
  }

  FutureState* state_;
};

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
