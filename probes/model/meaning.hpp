// A scenario without its defaults: as a hash, and as text.
#pragma once

#include <string>

#include "model/language.hpp"

namespace poolprobe::model {

// Leaves defaults out, so that a key added to the language later changes no stored hash.
std::string meaning_hash(const Json& plain);

// A step or pool on one line, without defaults or the steps inside it.
std::string summary_line(const Json& plain, const Type& type);

}  // namespace poolprobe::model
