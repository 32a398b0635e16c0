// The arguments or the reply of a call through the C interface.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <variant>

#include "c/poolprobe.h"

struct poolprobe_values {
  using Value = std::variant<std::int64_t, std::string>;

  poolprobe_values() = default;
  poolprobe_values(std::initializer_list<std::pair<const char*, Value>> entries);

  void add(const std::string& key, Value value) { lists[key].push_back(std::move(value)); }
  std::size_t count(const std::string& key) const;
  bool has(const std::string& key) const { return count(key) > 0; }
  // A value that is absent, or of the other type, is a misuse.
  std::int64_t integer(const std::string& key, std::size_t index = 0) const;
  const std::string& text(const std::string& key, std::size_t index = 0) const;

  std::string origin;                              // for the message about a misuse
  std::map<std::string, std::deque<Value>> lists;  // a deque keeps its texts in place
};

namespace poolprobe::foreign {

using Values = poolprobe_values;

// Ends the process: an exception would be recorded as something that the pool did.
[[noreturn]] void misuse(const std::string& what);

}  // namespace poolprobe::foreign
