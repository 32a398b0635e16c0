// Stages in coroutines: waiting for one, and being one.
#pragma once

#include <coroutine>
#include <utility>

#include "juc/detail/typed_step.hpp"

namespace juc::detail {

// The part of a coroutine's promise that does not depend on its result.
class PromiseBase {
 public:
  std::suspend_never initial_suspend() noexcept { return {}; }
  void unhandled_exception() { outcome_ = {.failure = wrapped(std::current_exception())}; }

  // Here the coroutine's local variables are gone, as they would be after a function.
  std::suspend_never final_suspend() noexcept {
    stage_->complete(std::move(outcome_));
    return {};
  }

  const StageRef& stage() const { return stage_; }

 protected:
  Outcome outcome_;

 private:
  const StageRef stage_ = StageRef::adopt(new Stage);
};

template <class T>
struct PromiseOf : PromiseBase {
  template <class Value = T>
  void return_value(Value&& value) {
    outcome_ = outcome_with<T>(std::forward<Value>(value));
  }
};

template <>
struct PromiseOf<void> : PromiseBase {
  void return_void() { outcome_ = outcome_with<void>(); }
};

class Awaiting {
 public:
  explicit Awaiting(StageRef awaited) : awaited_(std::move(awaited)) {}
  Awaiting(Awaiting&&) = default;
  ~Awaiting();

  bool await_ready() const { return awaited_->is_done(); }

  template <class Promise>
  bool await_suspend(std::coroutine_handle<Promise> frame) {
    if constexpr (std::is_base_of_v<PromiseBase, Promise>) {
      return suspend(frame, frame.promise().stage().get());
    } else {
      return suspend(frame, nullptr);
    }
  }

 protected:
  // Throws the stage's failure, without its CompletionException.
  Stage& require_success() const;

 private:
  // A frame that has a stage is ours, and is destroyed if it can never be resumed.
  bool suspend(std::coroutine_handle<> frame, const Stage* frames_stage);

  StageRef awaited_;     // null while the coroutine waits
  StageRef resumption_;  // for a coroutine that is not ours
};

template <class T>
struct AwaitingA : Awaiting {
  using Awaiting::Awaiting;

  T await_resume() const { return copy_or_take<T>(require_success()); }
};

// Waits for a stage that the completion of `trigger` sends to an executor. That comes only after
// the coroutine has been suspended, or it might find the stage done, and stay on its thread.
class Hop : public AwaitingA<void> {
 public:
  Hop(StageRef trigger, StageRef on_executor)
      : AwaitingA(std::move(on_executor)), trigger_(std::move(trigger)) {}

  template <class Promise>
  void await_suspend(std::coroutine_handle<Promise> frame) {
    const StageRef trigger = std::move(trigger_);
    Awaiting::await_suspend(frame);
    trigger->complete(outcome_with<void>());
  }

 private:
  StageRef trigger_;
};

}  // namespace juc::detail
