// Pieces of error messages.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace poolprobe::model {

using Names = std::span<const std::string_view>;

bool is_among(std::string_view word, Names names);

std::size_t count_characters(std::string_view utf8);

// A user's text in quotes, cut short and with control characters escaped.
std::string quote(std::string_view text);

// "a, b or c", each between two `marks`.
std::string alternatives(Names names, std::string_view marks = "\"");

// Lower case without separators, so that shutdownNow and shutdown_now are alike.
std::string folded(std::string_view word);

// The choice that `word` is probably a slip for; empty if none is close.
std::string_view likely_meant(std::string_view word, Names choices);

// The end of a message: the likely choice, else all of a few, else the nearest of many.
std::string suggestion(std::string_view word, Names choices);

}  // namespace poolprobe::model
