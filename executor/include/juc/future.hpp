/// @file
/// Java's Future, ScheduledFuture and FutureTask.
#pragma once

#include <type_traits>
#include <utility>

#include "juc/detail/typed_state.hpp"
#include "juc/duration.hpp"
#include "juc/exceptions.hpp"

namespace juc {

/// Java's `Future<?>`: everything but the value.
///
/// Every future is a handle: copies share one result, any number of threads may use them at once,
/// and they may outlive their pool. Unlike std::future, dropping one neither waits nor cancels, and
/// get() may be called again. A handle that was moved from may only be assigned or destroyed.
///
/// What the task did happens before a `get` that gives its result or its exception. A cancelled
/// future orders nothing with its task, which may still be running.
class AnyFuture {
 public:
  /// For the library. Futures come from ExecutorService::submit and its like, or are FutureTask
  /// objects.
  explicit AnyFuture(detail::FutureRef state) : state_(std::move(state)) {}

  /// Cancels it, unless it is done. True only for the one call that cancels it. A task that has not
  /// started never will; a running one carries on unless it heeds the interrupt. Throws what a
  /// FutureTask's `done` throws.
  bool cancel(bool may_interrupt_if_running) const {
    return state_->cancel(may_interrupt_if_running);
  }

  /// Whether it has succeeded, failed or been cancelled. Never waits.
  bool is_done() const { return state_->status() != detail::FutureState::kPending; }
  /// Whether it has been cancelled. Never waits.
  bool is_cancelled() const { return state_->status() == detail::FutureState::kCancelled; }

  /// Waits for the task. Throws ExecutionException if that threw, CancellationException if it was
  /// cancelled, and TimeoutException, which cancels nothing. Throws InterruptedException only if
  /// the future is not yet done.
  void get(Duration timeout = Duration::forever()) const { state_->require_success(timeout); }

  /// Waits as `get` does, but returns the task's exception and does not throw it, which is far
  /// quicker. That is null if it succeeded, and a CancellationException if it was cancelled. Throws
  /// TimeoutException and InterruptedException. See exception_cast.
  std::exception_ptr await_failure(Duration timeout = Duration::forever()) const {
    return state_->await_failure(timeout);
  }

  /// The identity of its task, for ThreadPoolExecutor::remove.
  Ticket ticket() const { return state_->ticket(); }
  /// What `labelled` gave its function, or zeros.
  Label label() const { return state_->label(); }

  const detail::FutureRef& juc_state() const { return state_; }

 private:
  detail::FutureRef state_;
};

/// The result of a task, which is a T or an exception. It is a handle: see AnyFuture for how it is
/// shared, and for what happens before what.
template <class T>
class Future : public AnyFuture {
 public:
  using AnyFuture::AnyFuture;

  /// Waits and throws as AnyFuture::get does. Gives the one result object, which lives as long as
  /// any handle.
  std::add_lvalue_reference_t<T> get(Duration timeout = Duration::forever()) const& {
    AnyFuture::get(timeout);
    return static_cast<detail::ValueState<T>&>(*juc_state()).value();
  }

  /// A temporary handle gives a value, which cannot dangle: a copy or, if T has none, take().
  T get(Duration timeout = Duration::forever()) && {
    if constexpr (std::is_copy_constructible_v<T>) {
      return std::as_const(*this).get(timeout);
    } else {
      return take(timeout);
    }
  }

  /// Waits and throws as `get` does, and moves the result out. Every other handle then sees what
  /// the move left. No other thread may be using the result.
  T take(Duration timeout = Duration::forever()) const {
    return static_cast<std::add_rvalue_reference_t<T>>(get(timeout));
  }
};

/// The future of a delayed or periodic task. See ScheduledExecutorService.
template <class T>
class ScheduledFuture : public Future<T> {
 public:
  using Future<T>::Future;

  /// The time left until the next run; zero or negative once that is due.
  Duration get_delay() const { return this->juc_state()->schedule()->delay(); }
  /// Whether it was scheduled at a fixed rate or with a fixed delay.
  bool is_periodic() const { return this->juc_state()->schedule()->is_periodic(); }
};

/// A future that you run yourself, or hand to `execute`. Its body runs at most once.
template <class T>
class FutureTask : public Future<T> {
 public:
  /// A pending future with `function` as its body. Throws IllegalArgumentException for an empty
  /// function.
  ///
  /// `done` is called once, by the thread that finishes or cancels the future, after the waiters
  /// are released. It lives as long as the future, so it must not hold a handle to it.
  template <class F, class Done = detail::DoNothing>
    requires(!std::is_same_v<std::decay_t<F>, FutureTask>)
  explicit FutureTask(F&& function, Done done = {})
      : Future<T>(detail::make_state<T>(std::forward<F>(function), std::move(done))) {}

  /// Runs the body on this thread, unless it is running or the future is done. The body's exception
  /// goes into the future; one from `done` comes out here.
  void operator()() const { detail::FutureRef(this->juc_state())->run(); }

  Label juc_label() const { return this->label(); }
  detail::FutureState* juc_future() const { return &*this->juc_state(); }
};

/// Deduces T from what the function returns.
template <class F>
FutureTask(F) -> FutureTask<detail::ResultOf<F>>;
/// Deduces T from what the function returns.
template <class F, class Done>
FutureTask(F, Done) -> FutureTask<detail::ResultOf<F>>;

}  // namespace juc
