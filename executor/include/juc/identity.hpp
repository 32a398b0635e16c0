/// @file
/// How tasks are told apart. In Java a task is an object, with an address and fields; here it is a
/// value that moves, so it carries a Ticket for the one and may carry a Label for the other.
#pragma once

#include <compare>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "juc/exceptions.hpp"

namespace juc {

/// Names one task or future, for `remove`. A default-made ticket names nothing.
class Ticket {
 public:
  /// A ticket that names nothing.
  constexpr Ticket() = default;

  /// A ticket unlike any other in the process.
  static Ticket issue() {
    static thread_local std::uint64_t next = 0;
    if (next % kPerReservation == 0) [[unlikely]] {
      next = reserve();
    }
    return Ticket(next++);
  }

  /// Equal tickets name the same task. The order says nothing about which was issued first.
  friend constexpr auto operator<=>(Ticket, Ticket) = default;

 private:
  static constexpr std::uint64_t kPerReservation = 1 << 16;

  explicit constexpr Ticket(std::uint64_t number) : number_(number) {}
  static std::uint64_t reserve();

  std::uint64_t number_ = 0;
};

/// Your own data about a task. Hooks, handlers and queues can read it, also through a future.
struct Label {
  std::int64_t id = 0;        ///< Means nothing to the library.
  std::int64_t priority = 0;  ///< A PriorityBlockingQueue takes the lowest first.
};

namespace detail {

template <class F>
concept HasLabel = requires(const F& function) { Label{function.juc_label()}; };

template <class F>
Label label_of(const F& function) {
  if constexpr (HasLabel<F>) {
    return function.juc_label();
  } else {
    return {};
  }
}

[[noreturn]] void throw_empty_function();

template <class F>
inline void require_not_empty(const F& function) {
  if constexpr (std::is_pointer_v<F> || requires { function.operator bool(); }) {
    if (!function) throw_empty_function();
  }
}

}  // namespace detail

/// A function with a label, for any call that takes a task.
template <class F>
struct Labelled {
  /// What hooks, handlers and queues see.
  Label label;
  /// What runs.
  F function;

  /// Calls the function, and returns or throws what it does.
  template <class... Arguments>
  auto operator()(Arguments&&... arguments) -> std::invoke_result_t<F&, Arguments...> {
    return function(std::forward<Arguments>(arguments)...);
  }

  Label juc_label() const { return label; }
  auto* juc_future() const
    requires requires(const F& inner) { inner.juc_future(); }
  {
    return function.juc_future();
  }
};

/// Attaches `label` to `function`. Throws IllegalArgumentException for an empty function.
template <class F>
Labelled<F> labelled(Label label, F function) {
  detail::require_not_empty(function);
  return {label, std::move(function)};
}

}  // namespace juc
