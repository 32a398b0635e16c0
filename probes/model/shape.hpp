// The first check: keys, types and ranges, each value on its own.
#pragma once

#include "model/document.hpp"
#include "model/language.hpp"

namespace poolprobe::model {

// The scenario with defaults filled in and comments dropped. Throws InputError.
Json check_shape(const Document& document);

// "a list of steps", "an integer", ...
std::string describe_type(const Type& type);

}  // namespace poolprobe::model
