// What is done when there is nobody to throw to, or to run a task. None of it needs memory.
#pragma once

#include <pthread.h>

#include <exception>

#include "juc/task.hpp"

namespace juc::detail {

// What `action` throws, or null. pthread_exit and pthread_cancel unwind the stack with something
// that is no C++ exception and must not be stopped, so that goes on.
template <class Action>
std::exception_ptr exception_from(Action action) {
  try {
    action();
    return nullptr;
  } catch (...) {
    if (std::exception_ptr thrown = std::current_exception()) return thrown;
    throw;
  }
}

// Runs a task's code. juc's waits are no cancellation points, so a pthread_cancel that is still
// pending acts here, in the task that it was meant for, and not in the next one or a destructor.
template <class Body>
void run_and_test_cancel(Body&& body) {
  body();
  pthread_testcancel();
}

// What a future or a hook is given in place of that unwinding.
std::exception_ptr thread_was_ended() noexcept;

// Java's default for an exception that nobody catches.
void print_uncaught(const std::exception_ptr& exception) noexcept;

template <class Action>
void reporting_exceptions(Action action) noexcept {
  if (const std::exception_ptr thrown = exception_from(action)) print_uncaught(thrown);
}

// Cancels the future or the stage of a task that will never run, or of any Task that its function
// has captured. A future's `done` may throw without harm.
void abandon_future_of(Task& task) noexcept;

}  // namespace juc::detail
