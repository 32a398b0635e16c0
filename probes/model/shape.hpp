// The first check: keys, types and ranges, each value on its own.
#pragma once

#include "model/document.hpp"
#include "model/language.hpp"

namespace poolprobe::model {

// The file with defaults filled in and comments dropped. Throws InputError.
Json check_shape(const Document& document, const Type& type = kScenarioType);

// `subject` begins the message.
void check_range(const Document& document, const Node& node, const Type& type,
                 const std::string& subject);

inline bool has_round(const Node& node) {
  return node.value.is_string() && node.text().find(kRound) != std::string::npos;
}

// "a list of steps", "an integer", ...
std::string describe_type(const Type& type);

}  // namespace poolprobe::model
