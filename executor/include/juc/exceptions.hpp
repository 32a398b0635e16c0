// The exceptions that the library throws, under their Java names.
#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace juc {

// Also stands for Java's NullPointerException: an empty function or a null queue.
struct IllegalArgumentException : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

struct IllegalStateException : std::logic_error {
  using logic_error::logic_error;
};

struct CancellationException : IllegalStateException {
  explicit CancellationException(const std::string& message = "the task was cancelled")
      : IllegalStateException(message) {}
};

struct InterruptedException : std::runtime_error {
  explicit InterruptedException(const std::string& message = "interrupted")
      : runtime_error(message) {}
};

struct TimeoutException : std::runtime_error {
  TimeoutException() : runtime_error("timed out") {}
};

struct RejectedExecutionException : std::runtime_error {
  using runtime_error::runtime_error;
};

// The system refused a new thread. Java throws OutOfMemoryError.
struct ThreadStartException : std::runtime_error {
  using runtime_error::runtime_error;
};

// A task threw; get_cause() is what it threw.
class ExecutionException : public std::runtime_error {
 public:
  explicit ExecutionException(std::exception_ptr cause);
  const std::exception_ptr& get_cause() const noexcept { return cause_; }

 private:
  std::exception_ptr cause_;
};

// what() of any exception, or a stand-in for one that has none.
std::string message_of(const std::exception_ptr& exception);

}  // namespace juc
