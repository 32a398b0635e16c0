#include "runner/outcome.hpp"

#include <cxxabi.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "juc/exceptions.hpp"

namespace poolprobe::runner {
namespace {

template <class Exception>
bool is_a(const std::exception& error) {
  return dynamic_cast<const Exception*>(&error) != nullptr;
}

std::string demangled(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : type.name();
}

std::string java_name(const std::exception& error) {
  if (is_a<juc::CancellationException>(error)) return "CancellationException";
  if (is_a<juc::IllegalStateException>(error)) return "IllegalStateException";
  if (is_a<std::invalid_argument>(error)) return "IllegalArgumentException";
  if (is_a<juc::InterruptedException>(error)) return "InterruptedException";
  if (is_a<juc::TimeoutException>(error)) return "TimeoutException";
  if (is_a<juc::RejectedExecutionException>(error)) return "RejectedExecutionException";
  if (is_a<juc::ExecutionException>(error)) return "ExecutionException";
  if (is_a<juc::CompletionException>(error)) return "CompletionException";
  if (is_a<juc::ThreadStartException>(error)) return "OutOfMemoryError";
  return demangled(typeid(error));
}

}  // namespace

Json describe_exception(const std::exception_ptr& exception) {
  if (!exception) return nullptr;
  Json description;
  try {
    std::rethrow_exception(exception);
  } catch (const std::exception& error) {
    description["threw"] = java_name(error);
    if (is_a<Deliberate>(error)) description["message"] = error.what();
    if (const auto* failure = dynamic_cast<const juc::WrappingException*>(&error)) {
      description["cause"] = describe_exception(failure->get_cause());
    }
  } catch (...) {
    description["threw"] = demangled(*abi::__cxa_current_exception_type());
  }
  return description;
}

bool is_refused_thread(const std::exception_ptr& exception) {
  try {
    if (exception) std::rethrow_exception(exception);
  } catch (const juc::ThreadStartException&) {
    return true;
  } catch (const std::system_error& error) {
    return error.code() == std::errc::resource_unavailable_try_again;
  } catch (...) {
    // Ignored: any other exception is the pool's own.
  }
  return false;
}

void print_answer(const Json& answer) {
  std::puts(answer.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
  std::fflush(stdout);
}

}  // namespace poolprobe::runner
