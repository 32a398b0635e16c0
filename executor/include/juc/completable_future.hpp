/// @file
/// Java's CompletableFuture and CompletionStage.
#pragma once

#include <array>
#include <exception>
#include <type_traits>
#include <utility>
#include <vector>

#include "juc/detail/awaiting.hpp"
#include "juc/detail/stage_graphs.hpp"
#include "juc/future.hpp"
#include "juc/stage_executors.hpp"

namespace juc {

/// Java's `CompletableFuture<?>`: everything but the value.
///
/// It is a handle: copies share one stage, and any number of threads may use them at once. One that
/// was moved from may only be assigned or destroyed. What a thread did before it completed a stage
/// happens before the functions that wait for it, and before any call that finds it done.
class AnyCompletableFuture {
 public:
  /// @cond
  explicit AnyCompletableFuture(detail::StageRef stage) : stage_(std::move(stage)) {}
  /// @endcond

  /// Whether it has succeeded, failed or been cancelled.
  bool is_done() const { return stage_->is_done(); }
  /// Whether it has failed or been cancelled.
  bool is_completed_exceptionally() const { return static_cast<bool>(exception_now()); }
  /// Whether it has failed with a CancellationException. The stages after it have not: theirs is
  /// inside a CompletionException.
  bool is_cancelled() const {
    return exception_cast<CancellationException>(exception_now()) != nullptr;
  }
  /// What it failed with, as `handle` would get it. Null if it is pending or has succeeded.
  std::exception_ptr exception_now() const { return is_done() ? stage_->failure() : nullptr; }
  /// How many stages, threads and timeouts wait for it.
  int get_number_of_dependents() const { return stage_->count_dependents(); }

  /// Fails it, and runs the stages that wait for it. False if it was done already. Throws
  /// IllegalArgumentException for null.
  bool complete_exceptionally(std::exception_ptr failure) const {
    if (!failure) throw IllegalArgumentException("the exception is null");
    return stage_->complete({.failure = std::move(failure)});
  }
  /// Fails it with an exception object, as the form for a std::exception_ptr does.
  template <class E>
    requires std::is_base_of_v<std::exception, E>
  bool complete_exceptionally(const E& failure) const {
    // In a `catch`, E may be only a base class of what was thrown.
    const std::exception_ptr caught = std::current_exception();
    return complete_exceptionally(
        exception_cast<E>(caught) == &failure ? caught : std::make_exception_ptr(failure));
  }

  /// Fails it with a CancellationException. True if it is now cancelled, by this call or another.
  /// As in Java it never interrupts, whatever the argument, and the stages before it carry on. A
  /// function that has not begun is skipped.
  bool cancel(bool /*may_interrupt_if_running*/ = false) const { return stage_->cancel(); }

  /// Waits, through interrupts. Throws CancellationException if it was cancelled, and for any other
  /// failure a CompletionException.
  void join() const { stage_->join(); }
  /// Waits as Future::get does: throws ExecutionException, CancellationException, TimeoutException
  /// and InterruptedException.
  void get(Duration timeout = Duration::forever()) const { stage_->get(timeout); }

  const detail::StageRef& juc_stage() const& { return stage_; }
  detail::StageRef juc_stage() && { return std::move(stage_); }

 private:
  detail::StageRef stage_;
};

/// A value that will come, and the functions that are to run on it.
///
/// Each method that takes a function returns a new stage. The plain form runs the function on the
/// thread that completes the source, or on the caller if that is done already. The `_async` form
/// hands it to an executor, by default shared_pool(); a rejection fails the new stage and does not
/// reach the caller. If the function throws, or is skipped because its source failed, the new stage
/// fails with a CompletionException around the cause. An empty function is an
/// IllegalArgumentException.
///
/// A function gets a value as `const T&`, or by value. If T is void, it gets none. A move-only
/// value can be borrowed by reference any number of times, and be taken by value once; after that,
/// using it is an IllegalStateException.
///
/// A stage lives while it has a handle, or while something could still complete it. So dropping a
/// handle cancels nothing, and a graph that nobody can complete is freed, unless one of its own
/// functions has captured a handle to a pending source.
///
/// A coroutine may return one: it starts at once, on the caller. `co_await` gives the value or
/// throws the cause itself, and goes on on the thread that completed the stage. See resume_on.
template <class T>
class CompletableFuture : public AnyCompletableFuture {
 public:
  /// The type of its value.
  using value_type = T;

  /// A pending stage, for you to complete.
  CompletableFuture() : AnyCompletableFuture(detail::StageRef::adopt(new detail::Stage)) {}

  /// A stage that ends as `future` does, on the thread that ends that. No thread waits meanwhile.
  /// Completing or cancelling the stage leaves the future alone.
  explicit CompletableFuture(const Future<T>& future)
      : AnyCompletableFuture(detail::stage_following(*future.juc_state(), &value_of_future)) {}

  /// @cond
  explicit CompletableFuture(detail::StageRef stage) : AnyCompletableFuture(std::move(stage)) {}

  struct promise_type : detail::PromiseOf<T> {
    CompletableFuture get_return_object() const { return CompletableFuture(this->stage()); }
  };
  /// @endcond

  /// Gives it this value, and runs the stages that wait for it. False if it was done already.
  template <class Value = T>
    requires(!std::is_void_v<T>)
  bool complete(Value&& value) const {
    return juc_stage()->complete(outcome_with(std::forward<Value>(value)));
  }
  /// If T is void: makes it succeed, and runs the stages that wait. False if it was done already.
  bool complete() const
    requires std::is_void_v<T>
  {
    return juc_stage()->complete(detail::outcome_with<void>());
  }

  /// Waits and throws as AnyCompletableFuture::join does. Gives the one value, which lives as long
  /// as any handle.
  std::add_lvalue_reference_t<detail::Shared<T>> join() const& {
    AnyCompletableFuture::join();
    return value();
  }
  /// A temporary handle gives a value, which cannot dangle: a copy or, if T has none, take().
  T join() && {
    AnyCompletableFuture::join();
    return detail::copy_or_take<T>(*juc_stage());
  }
  /// Waits and throws as AnyCompletableFuture::get does, and gives what `join` gives.
  std::add_lvalue_reference_t<detail::Shared<T>> get(
      Duration timeout = Duration::forever()) const& {
    AnyCompletableFuture::get(timeout);
    return value();
  }
  /// As `get`, for a temporary handle: gives a copy of the value or, if T has none, take().
  T get(Duration timeout = Duration::forever()) && {
    AnyCompletableFuture::get(timeout);
    return detail::copy_or_take<T>(*juc_stage());
  }
  /// Waits as `join` does, and moves the value out. No other thread may be using it.
  T take() const {
    AnyCompletableFuture::join();
    if constexpr (!std::is_void_v<T>) return std::move(*static_cast<T*>(juc_stage()->take_value()));
  }
  /// Never waits: `if_absent` while it is pending, and then what `join` gives for a temporary.
  template <class Value = T>
  T get_now(Value&& if_absent) const {
    return is_done() ? CompletableFuture(*this).join() : T(std::forward<Value>(if_absent));
  }

  /// Fails this very stage with a TimeoutException, unless it is done within `timeout`. The stages
  /// after it then run on the scheduler's thread. Returns this stage.
  CompletableFuture or_timeout(Duration timeout,
                               ScheduledExecutorService& scheduler = shared_scheduler()) const {
    detail::complete_after(*juc_stage(), {}, timeout, scheduler);
    return *this;
  }
  /// As or_timeout, but completes it with `value`.
  template <class Value = T>
    requires(!std::is_void_v<T>)
  CompletableFuture complete_on_timeout(
      Value&& value, Duration timeout,
      ScheduledExecutorService& scheduler = shared_scheduler()) const {
    detail::complete_after(*juc_stage(), outcome_with(std::forward<Value>(value)), timeout,
                           scheduler);
    return *this;
  }
  /// As or_timeout, but makes it succeed. Only if T is void.
  CompletableFuture complete_on_timeout(
      Duration timeout, ScheduledExecutorService& scheduler = shared_scheduler()) const
    requires std::is_void_v<T>
  {
    detail::complete_after(*juc_stage(), detail::outcome_with<void>(), timeout, scheduler);
    return *this;
  }

  /// A new stage with this one's outcome, which can be completed or timed out without touching
  /// this one. The two share the one value, so moving it out of either takes it from both.
  CompletableFuture copy() const {
    return CompletableFuture(detail::after_any(std::array{juc_stage().get()}));
  }
  /// This stage.
  CompletableFuture to_completable_future() const { return *this; }

  /// Java's map: the function's result, from this stage's value.
  template <class F>
  auto then_apply(F function) const {
    return apply<detail::kAfterOne, kKeep>(function, nullptr);
  }
  /// As then_apply, on `executor`.
  template <class F>
  auto then_apply_async(F function, ExecutorRef executor = shared_pool()) const {
    return apply<detail::kAfterOne, kKeep>(function, executor.juc_executor());
  }

  /// Gives the function this stage's value, and drops its result.
  template <class F>
  auto then_accept(F function) const {
    return apply<detail::kAfterOne, kDrop>(function, nullptr);
  }
  /// As then_accept, on `executor`.
  template <class F>
  auto then_accept_async(F function, ExecutorRef executor = shared_pool()) const {
    return apply<detail::kAfterOne, kDrop>(function, executor.juc_executor());
  }

  /// Runs a function that takes nothing, once this stage has succeeded.
  template <class F>
  auto then_run(F function) const {
    return run<detail::kAfterOne>(function, nullptr);
  }
  /// As then_run, on `executor`.
  template <class F>
  auto then_run_async(F function, ExecutorRef executor = shared_pool()) const {
    return run<detail::kAfterOne>(function, executor.juc_executor());
  }

  /// Java's flatMap: the outcome of the CompletableFuture that the function returns for the value.
  template <class F>
  auto then_compose(F function) const {
    return compose(function, nullptr);
  }
  /// As then_compose, on `executor`.
  template <class F>
  auto then_compose_async(F function, ExecutorRef executor = shared_pool()) const {
    return compose(function, executor.juc_executor());
  }

  /// The function's result, from both values. It waits for both stages even if one fails, and of
  /// two failures takes this stage's.
  template <class U, class F>
  auto then_combine(const CompletableFuture<U>& other, F function) const {
    return combine<kKeep>(other, function, nullptr);
  }
  /// As then_combine, on `executor`.
  template <class U, class F>
  auto then_combine_async(const CompletableFuture<U>& other, F function,
                          ExecutorRef executor = shared_pool()) const {
    return combine<kKeep>(other, function, executor.juc_executor());
  }

  /// As then_combine, but drops the result.
  template <class U, class F>
  auto then_accept_both(const CompletableFuture<U>& other, F function) const {
    return combine<kDrop>(other, function, nullptr);
  }
  /// As then_accept_both, on `executor`.
  template <class U, class F>
  auto then_accept_both_async(const CompletableFuture<U>& other, F function,
                              ExecutorRef executor = shared_pool()) const {
    return combine<kDrop>(other, function, executor.juc_executor());
  }

  /// As then_accept_both, for a function that takes nothing.
  template <class F>
  auto run_after_both(const AnyCompletableFuture& other, F function) const {
    return run<detail::kAfterBoth>(function, nullptr, *other.juc_stage());
  }
  /// As run_after_both, on `executor`.
  template <class F>
  auto run_after_both_async(const AnyCompletableFuture& other, F function,
                            ExecutorRef executor = shared_pool()) const {
    return run<detail::kAfterBoth>(function, executor.juc_executor(), *other.juc_stage());
  }

  /// As then_apply, on whichever of the two stages ends first, even if that one failed.
  template <class F>
  auto apply_to_either(const CompletableFuture& other, F function) const {
    return apply<detail::kAfterEither, kKeep>(function, nullptr, *other.juc_stage());
  }
  /// As apply_to_either, on `executor`.
  template <class F>
  auto apply_to_either_async(const CompletableFuture& other, F function,
                             ExecutorRef executor = shared_pool()) const {
    return apply<detail::kAfterEither, kKeep>(function, executor.juc_executor(),
                                              *other.juc_stage());
  }

  /// As apply_to_either, but drops the result.
  template <class F>
  auto accept_either(const CompletableFuture& other, F function) const {
    return apply<detail::kAfterEither, kDrop>(function, nullptr, *other.juc_stage());
  }
  /// As accept_either, on `executor`.
  template <class F>
  auto accept_either_async(const CompletableFuture& other, F function,
                           ExecutorRef executor = shared_pool()) const {
    return apply<detail::kAfterEither, kDrop>(function, executor.juc_executor(),
                                              *other.juc_stage());
  }

  /// As accept_either, for a function that takes nothing.
  template <class F>
  auto run_after_either(const AnyCompletableFuture& other, F function) const {
    return run<detail::kAfterEither>(function, nullptr, *other.juc_stage());
  }
  /// As run_after_either, on `executor`.
  template <class F>
  auto run_after_either_async(const AnyCompletableFuture& other, F function,
                              ExecutorRef executor = shared_pool()) const {
    return run<detail::kAfterEither>(function, executor.juc_executor(), *other.juc_stage());
  }

  /// The function's result, however this stage ends. It takes
  /// `(const T* value, std::exception_ptr failure)`, one of which is null; if T is void, only the
  /// failure.
  template <class F>
  auto handle(F function) const {
    return inspect<detail::kHandling>(function, nullptr);
  }
  /// As handle, on `executor`.
  template <class F>
  auto handle_async(F function, ExecutorRef executor = shared_pool()) const {
    return inspect<detail::kHandling>(function, executor.juc_executor());
  }

  /// Calls the function as `handle` does, but has this stage's outcome. What the function throws
  /// replaces a value, and not a failure.
  template <class F>
  auto when_complete(F function) const {
    return inspect<detail::kWatching>(function, nullptr);
  }
  /// As when_complete, on `executor`.
  template <class F>
  auto when_complete_async(F function, ExecutorRef executor = shared_pool()) const {
    return inspect<detail::kWatching>(function, executor.juc_executor());
  }

  /// This stage's value or, if it fails, what the function makes of the `std::exception_ptr`.
  template <class F>
  auto exceptionally(F function) const {
    return recover(function, nullptr);
  }
  /// As exceptionally, on `executor`.
  template <class F>
  auto exceptionally_async(F function, ExecutorRef executor = shared_pool()) const {
    return recover(function, executor.juc_executor());
  }

  /// As `exceptionally`, for a function that returns a `CompletableFuture<T>`.
  template <class F>
  auto exceptionally_compose(F function) const {
    return recover_with_stage(function, nullptr);
  }
  /// As exceptionally_compose, on `executor`.
  template <class F>
  auto exceptionally_compose_async(F function, ExecutorRef executor = shared_pool()) const {
    return recover_with_stage(function, executor.juc_executor());
  }

  /// For `co_await`. It gives a copy of the value or, if T has none, takes it.
  auto operator co_await() const& { return detail::AwaitingA<T>(juc_stage()); }
  /// For `co_await` on a temporary handle. It gives a copy or, if T has none, takes the value.
  auto operator co_await() && { return detail::AwaitingA<T>(std::move(*this).juc_stage()); }

 private:
  static constexpr bool kKeep = true;
  static constexpr bool kDrop = false;

  std::add_lvalue_reference_t<T> value() const {
    if constexpr (!std::is_void_v<T>) return *static_cast<T*>(juc_stage()->value());
  }

  static void* value_of_future([[maybe_unused]] detail::FutureState& future) {
    if constexpr (std::is_void_v<T>) {
      return &detail::no_value;
    } else {
      return static_cast<void*>(
          std::addressof(static_cast<detail::ValueState<T>&>(future).value()));
    }
  }

  template <class Value>
  static detail::Outcome outcome_with(Value&& value) {
    constexpr bool kConverts = std::is_convertible_v<Value, T>;
    static_assert(kConverts, "juc: the value must convert to the stage's type");
    if constexpr (kConverts) return detail::outcome_with<T>(std::forward<Value>(value));
  }

  template <detail::Rules kRules, bool kKeeps, class F, class... Other>
  auto apply(F& function, Executor* executor, Other&... other) const {
    using Way = detail::WithValues<F, T>;
    static_assert(detail::kFits<Way>,
                  "juc: the function must take the stage's value, as const T& or T, or take "
                  "nothing if T is void");
    using R = std::conditional_t<kKeeps, detail::ReturnOf<Way, F>, void>;
    return CompletableFuture<R>(
        detail::add_step<kRules, R, Way>(function, executor, *juc_stage(), other...));
  }

  template <detail::Rules kRules, class F, class... Other>
  auto run(F& function, Executor* executor, Other&... other) const {
    using Way = detail::WithValues<F>;
    static_assert(detail::kFits<Way>, "juc: the function must take no arguments");
    return CompletableFuture<void>(
        detail::add_step<kRules, void, Way>(function, executor, *juc_stage(), other...));
  }

  template <bool kKeeps, class U, class F>
  auto combine(const CompletableFuture<U>& other, F& function, Executor* executor) const {
    using Way = detail::WithValues<F, T, U>;
    static_assert(detail::kFits<Way>,
                  "juc: the function must take the values of both stages, this one's first");
    using R = std::conditional_t<kKeeps, detail::ReturnOf<Way, F>, void>;
    return CompletableFuture<R>(detail::add_step<detail::kAfterBoth, R, Way>(
        function, executor, *juc_stage(), *other.juc_stage()));
  }

  template <class F>
  auto compose(F& function, Executor* executor) const {
    using Way = detail::WithValues<F, T>;
    using Returned = detail::StageTraits<detail::ReturnOf<Way, F>>;
    static_assert(Returned::kIsStage,
                  "juc: the function must take the stage's value and return a CompletableFuture; "
                  "for a plain result use then_apply");
    return CompletableFuture<typename Returned::Value>(
        detail::add_step<detail::kComposing, void, Way, Returned::kIsStage>(function, executor,
                                                                            *juc_stage()));
  }

  template <detail::Rules kRules, class F>
  auto inspect(F& function, Executor* executor) const {
    using Way = detail::WithOutcome<F, T>;
    static_assert(detail::kFits<Way>,
                  "juc: the function must take (const T* value, std::exception_ptr failure), or "
                  "only the failure if T is void");
    using R = std::conditional_t<kRules.result == detail::Rules::kTheSources, T,
                                 detail::ReturnOf<Way, F>>;
    return CompletableFuture<R>(detail::add_step<kRules, R, Way>(function, executor, *juc_stage()));
  }

  template <class F>
  CompletableFuture recover(F& function, Executor* executor) const {
    using Way = detail::WithFailure<F>;
    constexpr bool kIsValid =
        detail::kFits<Way> &&
        (std::is_void_v<T> || std::is_convertible_v<detail::ReturnOf<Way, F>, T>);
    static_assert(kIsValid,
                  "juc: the function must take a std::exception_ptr and return the stage's type");
    return CompletableFuture(
        detail::add_step<detail::kRecovering, T, Way, kIsValid>(function, executor, *juc_stage()));
  }

  template <class F>
  CompletableFuture recover_with_stage(F& function, Executor* executor) const {
    using Way = detail::WithFailure<F>;
    constexpr bool kIsValid = std::is_same_v<detail::ReturnOf<Way, F>, CompletableFuture>;
    static_assert(kIsValid,
                  "juc: the function must take a std::exception_ptr and return a CompletableFuture "
                  "of the stage's type");
    return CompletableFuture(detail::add_step<detail::kRecoveringWithStage, void, Way, kIsValid>(
        function, executor, *juc_stage()));
  }
};

/// A stage with the function's result, which runs on `executor`. As in Java, a rejection is thrown
/// here, since there is no stage yet to fail.
template <class F>
auto supply_async(F function, ExecutorRef executor = shared_pool()) {
  using Way = detail::WithValues<F>;
  static_assert(detail::kFits<Way>, "juc: the function must take no arguments");
  using R = detail::ReturnOf<Way, F>;
  return CompletableFuture<R>(
      detail::add_step<detail::kAfterOne, R, Way>(function, executor.juc_executor()));
}

/// As supply_async, but drops the result.
template <class F>
CompletableFuture<void> run_async(F function, ExecutorRef executor = shared_pool()) {
  using Way = detail::WithValues<F>;
  static_assert(detail::kFits<Way>, "juc: the function must take no arguments");
  return CompletableFuture<void>(
      detail::add_step<detail::kAfterOne, void, Way>(function, executor.juc_executor()));
}

/// A stage that has this value.
template <class T>
CompletableFuture<T> completed_future(T value) {
  return CompletableFuture<T>(detail::stage_with(detail::outcome_with<T>(std::move(value))));
}

/// A stage without a value that has succeeded.
inline CompletableFuture<void> completed_future() {
  return CompletableFuture<void>(detail::stage_with(detail::outcome_with<void>()));
}

/// A stage that has failed with `failure`: an exception object or a std::exception_ptr.
template <class T, class E>
CompletableFuture<T> failed_future(const E& failure) {
  CompletableFuture<T> failed;
  failed.complete_exceptionally(failure);
  return failed;
}

namespace detail {

template <class Stages>
concept RangeOfStages = requires(const Stages& stages) {
  static_cast<const AnyCompletableFuture&>(*std::begin(stages));
};

template <class Stages>
std::vector<Stage*> stages_in(const Stages& stages) {
  std::vector<Stage*> found;
  if constexpr (requires { std::size(stages); }) found.reserve(std::size(stages));
  for (const AnyCompletableFuture& each : stages) found.push_back(each.juc_stage().get());
  return found;
}

// The value type that all of them have, or void.
template <class... Stages>
struct CommonValue : StageTraits<void> {};

template <class First, class... Others>
  requires(std::is_same_v<First, Others> && ...)
struct CommonValue<First, Others...> : StageTraits<First> {};

}  // namespace detail

/// Ends once all the stages in a container have, even if one fails early. Of several failures it
/// has the first in the container. Read the values from the stages themselves.
template <detail::RangeOfStages Stages>
CompletableFuture<void> all_of(const Stages& stages) {
  return CompletableFuture<void>(detail::after_all(detail::stages_in(stages)));
}

/// As all_of for a container, but for listed stages of any types.
template <std::derived_from<AnyCompletableFuture>... Stages>
CompletableFuture<void> all_of(const Stages&... stages) {
  return CompletableFuture<void>(detail::after_all(
      std::array<detail::Stage*, sizeof...(stages)>{stages.juc_stage().get()...}));
}

/// Ends as the first to end of the stages in a container does, even if that one fails. The others
/// carry on. With no stages it stays pending.
template <detail::RangeOfStages Stages>
auto any_of(const Stages& stages) {
  using T = typename detail::StageTraits<std::remove_cvref_t<decltype(*std::begin(stages))>>::Value;
  return CompletableFuture<T>(detail::after_any(detail::stages_in(stages)));
}

/// As any_of for a container, but for listed stages. If their types differ, it has no value.
template <std::derived_from<AnyCompletableFuture>... Stages>
auto any_of(const Stages&... stages) {
  return CompletableFuture<typename detail::CommonValue<Stages...>::Value>(detail::after_any(
      std::array<detail::Stage*, sizeof...(stages)>{stages.juc_stage().get()...}));
}

/// `co_await resume_on(pool)` moves a coroutine to that executor. A rejection is thrown there.
inline auto resume_on(ExecutorRef executor) {
  const CompletableFuture<void> trigger;
  return detail::Hop(trigger.juc_stage(), trigger.then_run_async([] {}, executor).juc_stage());
}

}  // namespace juc
