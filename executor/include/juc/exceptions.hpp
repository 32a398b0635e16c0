/// @file
/// The exceptions that the library throws, under their Java names, and ways to look into one.
#pragma once

#include <atomic>
#include <exception>
#include <stdexcept>
#include <string>
#include <typeinfo>

/// The executors of java.util.concurrent, with the behaviour of JDK 17.
namespace juc {

/// A bad argument. Also stands for Java's NullPointerException: an empty function or a null queue.
struct IllegalArgumentException : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

/// A call that the object's state does not allow.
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

const void* exception_as(const std::exception_ptr& exception, const std::type_info& type) noexcept;

}  // namespace detail

/// The future was cancelled.
struct CancellationException : detail::WithFixedMessage<IllegalStateException> {
  /// With the usual message.
  explicit CancellationException() : WithFixedMessage("the task was cancelled") {}
  /// With your own.
  explicit CancellationException(const std::string& message) : WithFixedMessage(message) {}
};

/// An interrupt ended a wait. Throwing it cleared the thread's flag.
struct InterruptedException : detail::WithFixedMessage<std::runtime_error> {
  /// With the usual message.
  explicit InterruptedException() : WithFixedMessage("interrupted") {}
  /// With your own.
  explicit InterruptedException(const std::string& message) : WithFixedMessage(message) {}
};

/// The time ran out first.
struct TimeoutException : detail::WithFixedMessage<std::runtime_error> {
  /// With the usual message.
  TimeoutException() : WithFixedMessage("timed out") {}
};

/// An executor would not take a task. A pool's message gives its name, state and counts.
struct RejectedExecutionException : std::runtime_error {
  using runtime_error::runtime_error;
};

/// The system refused a new thread. Java throws OutOfMemoryError.
struct ThreadStartException : std::runtime_error {
  using runtime_error::runtime_error;
};

/// An exception that only carries another. `std::rethrow_if_nested` throws that one.
class WrappingException : public std::runtime_error, public std::nested_exception {
 public:
  /// Wraps `cause`.
  explicit WrappingException(std::exception_ptr cause);
  /// The copy has the same cause.
  WrappingException(const WrappingException& other) noexcept;
  /// Takes the other's cause.
  WrappingException& operator=(const WrappingException& other) noexcept;
  /// Lets go of the cause.
  ~WrappingException() override;

  /// The exception that it carries.
  const std::exception_ptr& get_cause() const noexcept;
  /// The cause's type and message, as in Java.
  const char* what() const noexcept override;

 private:
  mutable std::atomic<const std::string*> message_{nullptr};  // made when it is first asked for
};

/// What `get` throws for a task or a stage that failed.
struct ExecutionException : WrappingException {
  using WrappingException::WrappingException;
};

/// What `join` throws for a stage that failed, and what the stages after a failed one fail with.
struct CompletionException : WrappingException {
  using WrappingException::WrappingException;
};

/// Java's `instanceof`: the exception as an `E`, or null if it is none. Nothing is thrown, so it is
/// far quicker than `std::rethrow_exception`. The result lives as long as the exception.
template <class E>
const E* exception_cast(const std::exception_ptr& exception) noexcept {
  return static_cast<const E*>(detail::exception_as(exception, typeid(E)));
}

/// The exception inside any number of ExecutionException and CompletionException.
std::exception_ptr unwrapped(const std::exception_ptr& exception) noexcept;

/// what() of any exception, or a stand-in for one that has none.
std::string message_of(const std::exception_ptr& exception);

/// Its type and message, and a line "Caused by: ..." for each nested exception.
std::string report_of(const std::exception_ptr& exception);

}  // namespace juc
