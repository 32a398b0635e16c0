#include "juc/exceptions.hpp"

#include <utility>

namespace juc {

ExecutionException::ExecutionException(std::exception_ptr cause)
    : runtime_error(message_of(cause)), cause_(std::move(cause)) {}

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
