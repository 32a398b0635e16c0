// Kinds of option that the programs share. CLI11 is slow to compile, so only a main.cpp includes
// this.
#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdint>
#include <limits>
#include <string>

namespace poolprobe {

// An unset shell variable must not silently select the default.
inline CLI::Validator not_empty() {
  return {[](const std::string& value) { return value.empty() ? "must not be empty" : ""; }, ""};
}

inline CLI::Option* add_text(CLI::App& app, const char* name, std::string& value, const char* type,
                             const char* help) {
  return app.add_option(name, value, help)->type_name(type)->check(not_empty());
}

inline CLI::Option* add_java_home(CLI::App& app, std::string& java_home) {
  return add_text(app, "--java-home", java_home, "DIR", "Use this JDK (default: find a JDK 17)");
}

// CLI11 would wrap a negative number round, and read a leading zero as octal.
inline void add_number(CLI::App& app, const char* name, std::uint64_t& value, std::uint64_t least,
                       const char* help) {
  const auto in_range = [least](std::string& text) -> std::string {
    constexpr std::uint64_t kMost = std::numeric_limits<std::int64_t>::max();
    std::uint64_t number = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    if (error != std::errc() || stop != end || number < least || number > kMost) {
      return "must be a whole number from " + std::to_string(least) + " to 2^63 - 1";
    }
    text = std::to_string(number);
    return "";
  };
  app.add_option(name, value, help)
      ->type_name("N")
      ->capture_default_str()
      ->transform(CLI::Validator(in_range, ""));
}

}  // namespace poolprobe
