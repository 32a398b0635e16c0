#include "juc/exceptions.hpp"

#include <utility>

#include "juc/detail/disposable.hpp"

namespace juc {

ExecutionException::ExecutionException(std::exception_ptr cause)
    : runtime_error(message_of(cause)), cause_(std::move(cause)) {}

// The cause may have a cause in turn, through as many futures as failed one after another.
ExecutionException::~ExecutionException() {
  struct Cause final : detail::Disposable {
    std::exception_ptr exception;
  };
  try {
    auto* cause = new Cause;
    cause->exception = std::move(cause_);
    cause->dispose();
  } catch (const std::bad_alloc&) {
    // Ignored: it is then destroyed in the usual way.
  }
}

std::string message_of(const std::exception_ptr& exception) {
  if (!exception) return "no exception";
  try {
    std::rethrow_exception(exception);
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception that is not a std::exception";
  }
}

}  // namespace juc
