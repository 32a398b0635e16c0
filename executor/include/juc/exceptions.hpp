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

namespace detail {

// Made without a message it needs no memory, so a pool can be stopped when there is none.
template <class Base>
class WithFixedMessage : public Base {
 public:
  const char* what() const noexcept override { return fixed_ != nullptr ? fixed_ : Base::what(); }

 protected:
  explicit WithFixedMessage(const char* fixed) : Base(""), fixed_(fixed) {}
  explicit WithFixedMessage(const std::string& message) : Base(message) {}

 private:
  const char* fixed_ = nullptr;
};

}  // namespace detail

struct CancellationException : detail::WithFixedMessage<IllegalStateException> {
  explicit CancellationException() : WithFixedMessage("the task was cancelled") {}
  explicit CancellationException(const std::string& message) : WithFixedMessage(message) {}
};

struct InterruptedException : detail::WithFixedMessage<std::runtime_error> {
  explicit InterruptedException() : WithFixedMessage("interrupted") {}
  explicit InterruptedException(const std::string& message) : WithFixedMessage(message) {}
};

struct TimeoutException : detail::WithFixedMessage<std::runtime_error> {
  TimeoutException() : WithFixedMessage("timed out") {}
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
  ExecutionException(const ExecutionException&) = default;
  ExecutionException& operator=(const ExecutionException&) = default;
  ~ExecutionException() override;

  const std::exception_ptr& get_cause() const noexcept { return cause_; }

 private:
  std::exception_ptr cause_;
};

// what() of any exception, or a stand-in for one that has none.
std::string message_of(const std::exception_ptr& exception);

}  // namespace juc
