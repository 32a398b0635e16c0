// The parts of a stage that depend on the types of its value and of its function.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "juc/detail/step.hpp"

namespace juc {

template <class T>
class CompletableFuture;

namespace detail {

// Unlike the standard trait, it knows that a vector or an optional of move-only things has no copy.
template <class T>
constexpr bool is_copyable() {
  if constexpr (
      requires { typename T::value_type; } &&
      (requires(T& range) { range.begin(); } || requires(T& optional) { optional.has_value(); })) {
    if constexpr (!std::is_same_v<typename T::value_type, T>) {
      return std::is_copy_constructible_v<T> && is_copyable<typename T::value_type>();
    }
  }
  return std::is_copy_constructible_v<T>;
}

// A stage's value may have many readers, so they get it read-only. One that has no copy would be of
// no use that way.
template <class T>
using Shared = std::conditional_t<is_copyable<T>(), const T, T>;

template <class T>
T copy_or_take(Stage& stage) {
  if constexpr (is_copyable<T>()) {
    return *static_cast<const T*>(stage.value());
  } else if constexpr (!std::is_void_v<T>) {
    return std::move(*static_cast<T*>(stage.take_value()));
  }
}

template <class T>
class ValueStage final : public Stage {
 public:
  template <class... Arguments>
  explicit ValueStage(Arguments&&... arguments) : value_(std::forward<Arguments>(arguments)...) {
    succeed_before_sharing(static_cast<void*>(std::addressof(value_)));
  }

 private:
  T value_;
};

template <class T, class... Arguments>
Outcome outcome_with(Arguments&&... arguments) {
  if constexpr (std::is_void_v<T>) {
    return {.value = &no_value};
  } else {
    return {.holder = StageRef::adopt(new ValueStage<T>(std::forward<Arguments>(arguments)...))};
  }
}

// The ways in which a function can be given one argument.
template <class T, Stage& (*kSource)(Call&)>
struct Borrowed {
  static Shared<T>& from(Call& call) { return *static_cast<T*>(kSource(call).value()); }
};

template <class T, Stage& (*kSource)(Call&)>
struct Owned {
  static T from(Call& call) { return copy_or_take<T>(kSource(call)); }
};

template <class T>
struct ValueOrNull {
  static Shared<T>* from(Call& call) {
    return call.first.failure() ? nullptr : static_cast<T*>(call.first.value());
  }
};

struct Failure {
  static const std::exception_ptr& from(Call& call) { return call.first.failure(); }
};

inline Stage& first_source(Call& call) { return call.first; }
inline Stage& second_source(Call& call) { return call.second; }

// Binds to a parameter `const T&` or `T&`, but not to a parameter `T`.
template <class T>
struct OnlyAReference {
  operator T&() const;
  operator T&&() const = delete;
};

template <class F>
constexpr bool kHasOneSignature = requires { &F::operator(); };

// What stands for an argument when a function is tried. A vector of move-only things claims to have
// a copy, so that must not be asked for. A generic function gets the argument itself.
template <class Argument, class F, class Given = decltype(Argument::from(std::declval<Call&>())),
          class T = std::remove_reference_t<Given>>
using TrialOf =
    std::conditional_t<std::is_reference_v<Given> && !is_copyable<std::remove_const_t<T>>() &&
                           kHasOneSignature<F>,
                       OnlyAReference<T>, Given>;

// A way to call a function.
template <class... Arguments>
struct With {
  template <class F>
  static constexpr bool kFits = std::is_invocable_v<F&, TrialOf<Arguments, F>...>;

  template <class F>
  static decltype(auto) call(F& function, [[maybe_unused]] Call& call) {
    return std::invoke(function, Arguments::from(call)...);
  }
};

// Stands for a way to call a function that has none, so that only one error is reported.
struct Unfit {
  template <class F>
  static void call(F& /*function*/, Call& /*call*/) {}
};

template <class F, class Way, class... Others>
auto first_fit() {
  if constexpr (Way::template kFits<F>) {
    return Way();
  } else if constexpr (sizeof...(Others) > 0) {
    return first_fit<F, Others...>();
  } else {
    return Unfit();
  }
}

// Values are borrowed if the function allows it. A void one is left out.
template <class F, class A, class B>
auto fit_values() {
  using BorrowedA = Borrowed<A, first_source>;
  using BorrowedB = Borrowed<B, second_source>;
  using OwnedA = Owned<A, first_source>;
  using OwnedB = Owned<B, second_source>;
  if constexpr (std::is_void_v<A> && std::is_void_v<B>) {
    return first_fit<F, With<>>();
  } else if constexpr (std::is_void_v<B>) {
    return first_fit<F, With<BorrowedA>, With<OwnedA>>();
  } else if constexpr (std::is_void_v<A>) {
    return first_fit<F, With<BorrowedB>, With<OwnedB>>();
  } else {
    return first_fit<F, With<BorrowedA, BorrowedB>, With<OwnedA, BorrowedB>,
                     With<BorrowedA, OwnedB>, With<OwnedA, OwnedB>>();
  }
}

template <class F, class A = void, class B = void>
using WithValues = decltype(fit_values<F, A, B>());

template <class F>
using WithFailure = decltype(first_fit<F, With<Failure>>());

template <class F, class T>
using WithOutcome = decltype(first_fit<F, std::conditional_t<std::is_void_v<T>, With<Failure>,
                                                             With<ValueOrNull<T>, Failure>>>());

template <class Way>
constexpr bool kFits = !std::is_same_v<Way, Unfit>;

template <class Way, class F>
using ReturnOf =
    std::remove_cvref_t<decltype(Way::call(std::declval<F&>(), std::declval<Call&>()))>;

// The T of a CompletableFuture<T>, and void for any other type.
template <class Other>
struct StageTraits {
  static constexpr bool kIsStage = false;
  using Value = void;
};

template <class T>
struct StageTraits<CompletableFuture<T>> {
  static constexpr bool kIsStage = true;
  using Value = T;
};

// Keeps what the function returns as a `Kept`: a value, a stage to follow, or nothing.
template <std::size_t kSources, Rules kRules, class Kept, class Way, class F>
class FunctionStep final : public StepOf<kSources> {
 public:
  explicit FunctionStep(F&& function) : StepOf<kSources>(kRules), function_(std::move(function)) {}

 private:
  static constexpr bool kHasValue = kRules.result == Rules::kItsValue && !std::is_void_v<Kept>;
  struct Nothing {};

  void call(Call& call) override {
    if constexpr (kHasValue) {
      call.outcome.value =
          static_cast<void*>(std::addressof(value_.emplace(Way::call(*function_, call))));
    } else if constexpr (kRules.result == Rules::kItsStage) {
      call.returned = Way::call(*function_, call).juc_stage();
    } else {
      static_cast<void>(Way::call(*function_, call));
      call.outcome.value = &no_value;
    }
  }

  void drop_function() noexcept override { function_.reset(); }
  Label label() const override { return label_of(*function_); }

  std::optional<F> function_;
  [[no_unique_address]] std::conditional_t<kHasValue, std::optional<Kept>, Nothing> value_;
};

// With nothing to wait for, a function needs no step: its result is a stage at once.
template <class Kept, class Way, class F>
StageRef call_now(F& function, Stage& source) {
  Call call{source, source, nullptr};
  try {
    return StageRef::adopt(new ValueStage<Kept>(Way::call(function, call)));
  } catch (...) {
    if (!std::current_exception()) throw;  // the thread is being ended
    return stage_with({.failure = wrapped(std::current_exception())});
  }
}

// Makes a step and starts it. If `kIsValid` is false a static_assert has said why.
template <Rules kRules, class Kept, class Way, bool kIsValid = kFits<Way>, class F,
          class... Sources>
StageRef add_step(F& function, Executor* executor, Sources&... sources) {
  if constexpr (kIsValid) {
    require_not_empty(function);
    if constexpr (sizeof...(Sources) == 1 && kRules.trigger == Rules::kOnSuccess &&
                  !std::is_void_v<Kept>) {
      if (executor == nullptr && (sources.status(), ...) == Stage::kSucceeded)
        return call_now<Kept, Way>(function, sources...);
    }
    auto step = Ref<Step>::adopt(
        new FunctionStep<sizeof...(Sources), kRules, Kept, Way, F>(std::move(function)));
    if constexpr (sizeof...(Sources) == 0) {
      step->start_on(*executor);
    } else if (sizeof...(Sources) == 1 && executor == nullptr &&
               step->start_if_pending(std::get<0>(std::tie(sources...)))) {
      return step;
    } else {
      step->start(std::array<Stage*, sizeof...(Sources)>{&sources...}, executor);
    }
    return step;
  } else {
    return {};
  }
}

// The rules of CompletionStage's methods.
constexpr Rules kAfterOne{};
constexpr Rules kAfterBoth{.detour = Rules::kIfReadyAtOnce};
constexpr Rules kAfterEither{.sources = Rules::kEither, .detour = Rules::kIfReadyLater};
constexpr Rules kComposing{.result = Rules::kItsStage};
constexpr Rules kHandling{.trigger = Rules::kAlways};
constexpr Rules kWatching{.trigger = Rules::kAlways, .result = Rules::kTheSources};
constexpr Rules kRecovering{.trigger = Rules::kOnFailure, .detour = Rules::kEitherWay};
constexpr Rules kRecoveringWithStage{.trigger = Rules::kOnFailure, .result = Rules::kItsStage};

}  // namespace detail
}  // namespace juc
