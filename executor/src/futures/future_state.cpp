#include "juc/detail/future_state.hpp"

#include "juc/detail/cleanup.hpp"
#include "os/assert.hpp"
#include "os/mutex_lock.hpp"
#include "threads/last_resort.hpp"
#include "threads/waiter.hpp"

namespace juc::detail {

static_assert(alignof(ThreadState) >= 8, "the runner's address must leave three bits free");

bool FutureState::claim() {
  const auto runner = reinterpret_cast<std::uintptr_t>(&ThreadState::current());
  std::uintptr_t word = kPending;
  while (!word_.compare_exchange_strong(word, word | runner)) {
    if ((word & ~kHasWaiters) != kPending) return false;
  }
  return true;
}

FutureState::Status FutureState::try_body() {
  Cleanup if_the_thread_is_ended([this] {
    failure_ = thread_was_ended();
    reporting_exceptions([this] { finish_run(kFailed); });
  });
  std::exception_ptr failure =
      exception_from([this] { run_and_test_cancel([this] { call_body(); }); });
  if_the_thread_is_ended.dismiss();
  if (!failure) return kSucceeded;
  failure_ = std::move(failure);
  return kFailed;
}

// Gives the word back with `status`. If that ends the future, wakes the waiters and takes out the
// listener. False if it was cancelled meanwhile.
bool FutureState::release_claim(Status status, Ref<Listener>& listener) {
  std::uintptr_t word = word_.load(std::memory_order_relaxed);
  while (status_of(word) == kPending) {
    JUC_ASSERT((word & kRunnerBits) == reinterpret_cast<std::uintptr_t>(platform::thread_slot()));
    // Releases the result to status(), or this run's writes to the next claim().
    if (word_.compare_exchange_strong(word, (word & kHasWaiters) | status)) {
      if (status != kPending && (word & kHasWaiters) != 0) {
        WakingLock lock(mutex_);
        lock.wake_all(waiters_);
        listener = std::move(listener_);
      }
      return true;
    }
  }
  JUC_ASSERT(status_of(word) == kCancelled);  // invariant 1: nobody else ends a claimed future
  // The canceller holds this until it has interrupted, so its interrupt cannot hit the next task.
  const MutexLock wait_for_the_interrupt(mutex_);
  return false;
}

void FutureState::finish_run(Status status) {
  JUC_ASSERT(status == kSucceeded || status == kFailed);
  Ref<Listener> listener;
  const bool was_published = release_claim(status, listener);
  drop_body();  // not earlier: a capture's destructor may wait for this very future
  if (listener) listener->future_is_done(*this);
  if (was_published) return done();
  drop_value();
  failure_ = nullptr;
}

void FutureState::run_once() {
  if (claim()) finish_run(try_body());
}

bool FutureState::run_and_stay_pending() {
  if (!claim()) return false;
  if (try_body() == kFailed) {
    finish_run(kFailed);
    return false;
  }
  if (Ref<Listener> none; release_claim(kPending, none)) return true;
  drop_body();
  return false;
}

bool FutureState::cancel(bool interrupt, bool is_abandoned) {
  std::uintptr_t word = word_.load();
  if (status_of(word) != kPending) return false;
  // What follows may destroy the caller's handle, if it runs any of the user's code.
  const bool is_plain = word == kPending && !has_user_destructor_or_hook_;
  FutureRef keep_alive = is_plain ? FutureRef() : FutureRef(*this);
  Ref<Listener> listener;
  // With no runner and no waiter, the lock has nothing to order.
  if (word != kPending || !word_.compare_exchange_strong(word, kCancelled)) {
    if (!keep_alive) keep_alive = FutureRef(*this);
    if (!cancel_under_lock(word, interrupt, listener)) return false;
  }
  if ((word & kRunnerBits) == 0) {
    if (is_abandoned) abandon_body();
    drop_body();
  }
  if (listener) listener->future_is_done(*this);
  done();
  if (schedule_ != nullptr) schedule_->after_cancel();
  return true;
}

// `word` becomes what it replaced.
bool FutureState::cancel_under_lock(std::uintptr_t& word, bool interrupt, Ref<Listener>& listener) {
  std::stop_source stop_source(std::nostopstate);
  {
    WakingLock lock(mutex_);
    do {
      if (status_of(word) != kPending) return false;
    } while (!word_.compare_exchange_strong(word, kCancelled));
    if (interrupt && (word & kRunnerBits) != 0) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): claim() packed the pointer in.
      stop_source = reinterpret_cast<ThreadState*>(word & kRunnerBits)->raise_flag();
    }
    lock.wake_all(waiters_);
    listener = std::move(listener_);
  }
  stop_source.request_stop();
  return true;
}

void FutureState::abandon() {
  if (FutureState* inner = wrapped()) inner->abandon();
  cancel(/*interrupt=*/false, /*is_abandoned=*/true);
}

Ref<Listener> FutureState::listen(Ref<Listener> listener) {
  const MutexLock lock(mutex_);
  if (status_of(word_.fetch_or(kHasWaiters)) != kPending) return {};
  if (!listener_) listener_ = std::move(listener);
  return listener_;
}

bool FutureState::wait_for(Duration timeout) {
  unsigned& found_done = ThreadState::current().futures_found_done();
  if (status() != kPending) {
    ++found_done;
    return true;
  }
  Waiter waiter;
  waiter.thread.throw_if_interrupted();
  if (timeout <= Duration()) return false;
  const Instant deadline = deadline_after(timeout);
  // A thread that found several futures done and this one pending is reading a batch just behind
  // the workers. Polling each next future would take its cache line from the worker that is
  // writing it, so the thread pauses to let the workers get ahead.
  constexpr int kWorkersHeadStartMicros = 6;
  if (std::exchange(found_done, 0) > 1) platform::busy_wait(kWorkersHeadStartMicros);
  if (waiter.thread.spin().until([this] { return status() != kPending; })) return true;
  {
    const MutexLock lock(mutex_);
    if (status_of(word_.fetch_or(kHasWaiters)) != kPending) return true;
    waiters_.push_back(waiter);
  }
  return waiter.await_timed_by(waiter.thread.spin(), &waiters_, mutex_, deadline) ||
         status() != kPending;
}

std::exception_ptr FutureState::await_failure(Duration timeout) {
  if (!wait_for(timeout)) throw TimeoutException();
  if (status() == kCancelled) return std::make_exception_ptr(CancellationException());
  return failure_;
}

void FutureState::require_success(Duration timeout) {
  if (!wait_for(timeout)) throw TimeoutException();
  const Status outcome = status();
  if (outcome == kFailed) throw ExecutionException(failure_);
  if (outcome == kCancelled) throw CancellationException();
}

}  // namespace juc::detail
