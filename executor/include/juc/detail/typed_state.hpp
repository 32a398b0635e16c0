// The parts of a future's state that depend on its result and on its function.
#pragma once

#include <optional>
#include <type_traits>
#include <utility>

#include "juc/detail/future_state.hpp"

namespace juc::detail {

template <class F>
using ResultOf = std::remove_cvref_t<std::invoke_result_t<std::decay_t<F>&>>;

template <class T>
class ValueState : public FutureState {
 public:
  T& value() { return *value_; }

 protected:
  using FutureState::FutureState;

  template <class F>
  void store_result_of(F& function) {
    value_.emplace(function());
  }

 private:
  void drop_value() noexcept final { value_.reset(); }

  std::optional<T> value_;
};

template <>
class ValueState<void> : public FutureState {
 public:
  void value() {}

 protected:
  using FutureState::FutureState;

  template <class F>
  void store_result_of(F& function) {
    static_cast<void>(function());
  }
};

struct DoNothing {
  void operator()() const {}
};

template <class T, class F, class Done>
class FunctionState final : public ValueState<T> {
 public:
  template <class Source>
  FunctionState(Source&& function, Done done)
      : ValueState<T>(label_of<F>(function),
                      !std::is_trivially_destructible_v<F> || !std::is_same_v<Done, DoNothing>),
        function_(std::in_place, std::forward<Source>(function)),
        done_(std::move(done)) {}

 private:
  void call_body() override { this->store_result_of(*function_); }
  void drop_body() noexcept override { function_.reset(); }
  void done() override { done_(); }

  std::optional<F> function_;
  [[no_unique_address]] Done done_;
};

template <class T, class F, class Done = DoNothing>
FutureRef make_state(F&& function, Done done = {}) {
  require_not_empty<std::decay_t<F>>(function);
  require_not_empty(done);
  return FutureRef::adopt(
      new FunctionState<T, std::decay_t<F>, Done>(std::forward<F>(function), std::move(done)));
}

// The function of a task that completes a future.
struct FutureRunner {
  using juc_moves_as_bytes = FutureRunner;

  FutureRef state;

  void operator()() const { state->run(); }
  Label juc_label() const { return state->label(); }
  FutureState* juc_future() const { return &*state; }
};

}  // namespace juc::detail
