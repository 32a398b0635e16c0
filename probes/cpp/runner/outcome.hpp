// Exceptions as observations.
#pragma once

#include <exception>
#include <nlohmann/json.hpp>
#include <string>
#include <type_traits>

namespace poolprobe::runner {

using Json = nlohmann::json;

// Marks an exception that a scenario threw on purpose: its message is part of the observation.
struct Deliberate {
  virtual ~Deliberate() = default;
};

template <class Exception>
struct Thrown : Exception, Deliberate {
  explicit Thrown(const std::string& message) : Exception(message) {}
};

// {"threw": Java's simple class name, ...}, or null for no exception.
Json describe_exception(const std::exception_ptr& exception);

// Whether it says that the system refused a thread, as juc or std::thread would.
bool is_refused_thread(const std::exception_ptr& exception);

// The result of `action`, "ok" if it has none, or its exception.
template <class Action>
Json outcome_of(Action action) {
  try {
    if constexpr (std::is_void_v<decltype(action())>) {
      action();
      return "ok";
    } else {
      return action();
    }
  } catch (...) {
    return describe_exception(std::current_exception());
  }
}

// Prints an answer on one line of standard output.
void print_answer(const Json& answer);

}  // namespace poolprobe::runner
