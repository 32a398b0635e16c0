// Looking into an exception_ptr in standard C++20 takes a throw, which costs a microsecond. This
// file goes by libstdc++'s layout instead, which its ABI fixes.
#include "juc/exceptions.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

#include "juc/detail/disposable.hpp"

namespace juc {
namespace {

// A nested_exception takes only the exception that is being handled. An explicit instantiation may
// name its private member, and so gives a way to set any other.
std::exception_ptr& nested_in(std::nested_exception& exception);

template <auto kMember>
struct NestedAccess {
  friend std::exception_ptr& nested_in(std::nested_exception& exception) {
    return exception.*kMember;
  }
};
template struct NestedAccess<&std::nested_exception::_M_ptr>;

std::string type_name_of(const std::exception_ptr& exception) {
  const char* mangled = exception.__cxa_exception_type()->name();
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : mangled;
}

// Of the exception inside the wrappers, since a chain of them may be a million long.
std::string type_and_message_of(const std::exception_ptr& exception) {
  const std::exception_ptr inner = unwrapped(exception);
  if (!inner) return message_of(inner);
  const auto* error = exception_cast<std::exception>(inner);
  const bool has_message = error != nullptr && exception_cast<WrappingException>(inner) == nullptr;
  return type_name_of(inner) + (has_message ? std::string(": ") + error->what() : "");
}

}  // namespace

const void* detail::exception_as(const std::exception_ptr& exception,
                                 const std::type_info& type) noexcept {
  if (!exception) return nullptr;
  void* object = nullptr;
  static_assert(sizeof exception == sizeof object);
  std::memcpy(static_cast<void*>(&object), static_cast<const void*>(&exception), sizeof object);
  // What a `catch` does. It moves `object` to the base class.
  return type.__do_catch(exception.__cxa_exception_type(), &object, 1) ? object : nullptr;
}

WrappingException::WrappingException(std::exception_ptr cause) : runtime_error("") {
  nested_in(*this) = std::move(cause);
}

WrappingException::WrappingException(const WrappingException& other) noexcept
    : runtime_error(other), nested_exception(other) {}

WrappingException& WrappingException::operator=(const WrappingException& other) noexcept {
  if (this == &other) return *this;
  nested_exception::operator=(other);
  delete message_.exchange(nullptr);
  return *this;
}

// The cause may have a cause in turn, through as many futures as failed one after another.
WrappingException::~WrappingException() {
  struct Cause final : detail::Disposable {
    std::exception_ptr exception;
  };
  delete message_.load();
  try {
    auto* cause = new Cause;
    cause->exception = std::move(nested_in(*this));
    cause->dispose();
  } catch (const std::bad_alloc&) {
    // Ignored: it is then destroyed in the usual way.
  }
}

const std::exception_ptr& WrappingException::get_cause() const noexcept {
  return nested_in(const_cast<WrappingException&>(*this));
}

const char* WrappingException::what() const noexcept {
  const std::string* message = message_.load();
  if (message != nullptr) return message->c_str();
  try {
    auto made = std::make_unique<const std::string>(type_and_message_of(get_cause()));
    if (message_.compare_exchange_strong(message, made.get())) message = made.release();
    return message->c_str();
  } catch (const std::bad_alloc&) {
    return "an exception that there is no memory to describe";
  }
}

std::exception_ptr unwrapped(const std::exception_ptr& exception) noexcept {
  const std::exception_ptr* inner = &exception;
  while (const auto* wrapper = exception_cast<WrappingException>(*inner)) {
    if (!wrapper->get_cause()) break;
    inner = &wrapper->get_cause();
  }
  return *inner;
}

std::string message_of(const std::exception_ptr& exception) {
  if (!exception) return "no exception";
  const auto* error = exception_cast<std::exception>(exception);
  return error != nullptr ? error->what() : "an exception that is not a std::exception";
}

std::string report_of(const std::exception_ptr& exception) {
  constexpr int kMostLines = 16;
  if (!exception) return message_of(exception);
  std::string report;
  std::exception_ptr next = exception;
  for (int line = 1; next; ++line) {
    if (line > kMostLines) return report + "\n...";
    report += (line > 1 ? "\nCaused by: " : "") + type_name_of(next);
    if (exception_cast<std::exception>(next) != nullptr) report += ": " + message_of(next);
    const auto* nesting = exception_cast<std::nested_exception>(next);
    next = nesting != nullptr ? nesting->nested_ptr() : nullptr;
  }
  return report;
}

}  // namespace juc
