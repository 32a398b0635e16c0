/// @file
/// Java's ExecutorService and ScheduledExecutorService.
#pragma once

#include <iosfwd>
#include <iterator>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "juc/duration.hpp"
#include "juc/executor.hpp"
#include "juc/future.hpp"
#include "juc/task.hpp"

namespace juc {

/// How ExecutorService::stop_gracefully ended.
struct StopResult {
  /// Whether the service had terminated when the call returned.
  bool terminated = false;
  /// The tasks that were taken out of the queue. Their futures are cancelled.
  std::vector<Task> never_started;
};

/// An Executor that gives futures and can be shut down. Safe from any thread.
///
/// What a thread did before it submitted a function happens before the function starts, and what
/// the function did happens before a `get` that gives its result or its exception. Every call that
/// takes a function throws IllegalArgumentException for an empty one, and whatever `execute`
/// throws.
class ExecutorService : public Executor {
 public:
  /// For derived classes.
  ExecutorService() = default;
  /// A service cannot be copied or moved.
  ExecutorService(const ExecutorService&) = delete;
  /// A service cannot be assigned.
  ExecutorService& operator=(const ExecutorService&) = delete;

  /// Like `execute`, but what the function returns or throws goes into the future. If a rejection
  /// handler drops the task, the future stays pending.
  template <class F>
  Future<detail::ResultOf<F>> submit(F&& function) {
    auto state = detail::make_state<detail::ResultOf<F>>(std::forward<F>(function));
    submit_state(state);
    return Future<detail::ResultOf<F>>(std::move(state));
  }

  /// Runs a container of functions and waits for them all. At the timeout, or if this call throws,
  /// whatever is unfinished is cancelled with an interrupt. The futures are in input order, and all
  /// are done; a function's exception stays in its future. Throws InterruptedException.
  ///
  /// As in Java, it does not wait for a cancelled function to return. One that may be cancelled
  /// must own what it uses, and not refer to the caller's stack.
  template <class Functions>
  auto invoke_all(Functions functions, Duration timeout = Duration::forever()) {
    using Result = detail::ResultOf<decltype(*std::begin(functions))>;
    std::vector<detail::FutureRef> states = make_states<Result>(functions);
    run_all(states, timeout);
    return std::vector<Future<Result>>(std::make_move_iterator(states.begin()),
                                       std::make_move_iterator(states.end()));
  }

  /// The result of the first function to succeed; the rest are cancelled with an interrupt. Throws
  /// ExecutionException, with the latest failure, if all fail; TimeoutException;
  /// InterruptedException; and IllegalArgumentException if there are no functions.
  ///
  /// As in Java, it does not wait for a cancelled function to return. So each must own what it
  /// uses, and not refer to the caller's stack.
  template <class Functions>
  auto invoke_any(Functions functions, Duration timeout = Duration::forever()) {
    using Result = detail::ResultOf<decltype(*std::begin(functions))>;
    return Future<Result>(run_any(make_states<Result>(functions), timeout)).take();
  }

  /// Refuses new tasks, and lets the running and queued ones finish. Does not wait, and may be
  /// called again.
  virtual void shutdown() = 0;
  /// Refuses new tasks, interrupts the running ones, and returns the queued ones. Their futures
  /// stay pending. Does not wait.
  ///
  /// If there is no memory for that list it still stops the pool, says so on stderr, and leaves the
  /// tasks in the queue, for another call or for the destructor, which cancels their futures.
  virtual std::vector<Task> shutdown_now() = 0;
  /// True once shutdown() or shutdown_now() has taken effect.
  virtual bool is_shutdown() const = 0;
  /// True once it is shut down and no worker will run anything more. What its workers did in tasks
  /// happens before a true result, though their threads may not have ended yet.
  virtual bool is_terminated() const = 0;
  /// Waits for is_terminated(), and does not itself shut down. False on timeout. Throws
  /// InterruptedException, unless it is terminated already or the timeout is not positive.
  virtual bool await_termination(Duration timeout) = 0;

  /// Shuts down and waits up to `timeout`. If that is not enough: interrupts, cancels the futures
  /// that never started, and waits up to `timeout` again. An interrupt of the caller ends the
  /// waiting but not the stop, and leaves the flag set.
  StopResult stop_gracefully(Duration timeout);

  /// Its name and state, for a log. A pool adds its counts.
  virtual std::string to_string() const;

 protected:
  /// Cancels and drops the tasks that `service.shutdown_now()` had no memory to return. For a
  /// wrapper around `service`.
  static void abandon_unlisted_tasks_of(ExecutorService& service) {
    service.abandon_unlisted_tasks();
  }

 private:
  template <class Result, class Functions>
  static std::vector<detail::FutureRef> make_states(Functions& functions) {
    std::vector<detail::FutureRef> states;
    states.reserve(std::size(functions));
    for (auto& function : functions) {
      // A span does not own its functions, so they are copied.
      if constexpr (std::ranges::borrowed_range<Functions>) {
        states.push_back(detail::make_state<Result>(function));
      } else {
        states.push_back(detail::make_state<Result>(std::move(function)));
      }
    }
    return states;
  }

  // Cancels and drops whatever shutdown_now had no memory to return.
  virtual void abandon_unlisted_tasks() {}
  virtual void submit_state(const detail::FutureRef& state);
  void run_all(std::span<const detail::FutureRef> states, Duration timeout);
  detail::FutureRef run_any(std::span<const detail::FutureRef> states, Duration timeout);
};

/// Writes `service.to_string()`.
std::ostream& operator<<(std::ostream& stream, const ExecutorService& service);

namespace detail {

struct Timing {
  enum Repeat { kOnce, kAtFixedRate, kWithFixedDelay };

  Duration delay{};
  Repeat repeat = kOnce;
  Duration period{};

  // Throws IllegalArgumentException for a bad period.
  void check() const {
    if (repeat != kOnce && period <= Duration())
      throw IllegalArgumentException("the period must be positive");
  }
};

}  // namespace detail

/// An ExecutorService that can run functions after a delay, or periodically. Safe from any thread.
///
/// A negative delay means now. A period must be positive, or IllegalArgumentException is thrown. A
/// periodic task runs until it is cancelled, it throws, or shutdown cancels it; its future never
/// succeeds. Its runs never overlap, and each happens before the next.
class ScheduledExecutorService : public virtual ExecutorService {
 public:
  /// Runs the function once, no sooner than `delay` from now.
  template <class F>
  ScheduledFuture<detail::ResultOf<F>> schedule(F&& function, Duration delay) {
    return schedule_as<detail::ResultOf<F>>(std::forward<F>(function), {.delay = delay});
  }

  /// Runs the function periodically, due at `initial_delay + k * period`. Runs that were missed are
  /// made up back to back. Throws IllegalArgumentException unless `period` is positive.
  template <class F>
  ScheduledFuture<void> schedule_at_fixed_rate(F&& function, Duration initial_delay,
                                               Duration period) {
    return schedule_as<void>(std::forward<F>(function),
                             {initial_delay, detail::Timing::kAtFixedRate, period});
  }

  /// Runs the function periodically, due after `initial_delay` and then `delay` after the end of
  /// each run. Throws IllegalArgumentException unless `delay` is positive.
  template <class F>
  ScheduledFuture<void> schedule_with_fixed_delay(F&& function, Duration initial_delay,
                                                  Duration delay) {
    return schedule_as<void>(std::forward<F>(function),
                             {initial_delay, detail::Timing::kWithFixedDelay, delay});
  }

 protected:
  /// Has the future `state` run as `timing` says. `submit` and every `schedule` call end here.
  virtual void schedule_state(const detail::FutureRef& state, const detail::Timing& timing) = 0;

  /// Lets a wrapper reach schedule_state of the service inside it.
  static void schedule_on(ScheduledExecutorService& service, const detail::FutureRef& state,
                          const detail::Timing& timing) {
    service.schedule_state(state, timing);
  }

 private:
  template <class Result, class F>
  ScheduledFuture<Result> schedule_as(F&& function, const detail::Timing& timing) {
    auto state = detail::make_state<Result>(std::forward<F>(function));
    schedule_state(state, timing);
    return ScheduledFuture<Result>(std::move(state));
  }

  void submit_state(const detail::FutureRef& state) final { schedule_state(state, {}); }
};

}  // namespace juc
