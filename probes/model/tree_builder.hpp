// Turns the JSON parser's events into nodes that know their place.
#pragma once

#include <string_view>

#include "model/document.hpp"

namespace poolprobe::model {

// Reports errors through `document`, whose text this is.
Node build_tree(std::string_view text, const Document& document);

}  // namespace poolprobe::model
