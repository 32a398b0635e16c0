// What is done when there is nobody to throw to, or to run a task.
#pragma once

#include <exception>
#include <string>

#include "juc/task.hpp"
#include "thread_state.hpp"

namespace juc::detail {

template <class Action>
void reporting_exceptions(Action action) noexcept {
  try {
    action();
  } catch (...) {
    print_uncaught(ThreadState::current().name(), std::current_exception());
  }
}

// One future's `done` must not keep the next from being cancelled.
inline void abandon_future_of(const Task& task) noexcept {
  if (const auto future = task.future()) {
    reporting_exceptions([&] { future->juc_state()->abandon(); });
  }
}

}  // namespace juc::detail
