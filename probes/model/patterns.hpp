// Names with `{i}` in them.
#pragma once

#include "model/document.hpp"

namespace poolprobe::model {

// The top-level keys whose members are named after tasks.
inline constexpr std::string_view kByTask[] = {"tasks", "priorities"};

bool is_pattern(std::string_view name);
bool is_hook_for_pattern(const Node& hook);

std::string with_round(std::string text, std::string_view number);

// The digits that stand for `{i}` in `name`; empty if it does not fit the pattern.
std::string_view digits_in(std::string_view name, const std::string& pattern);

// Whether the scenario, whose shape is right, has anything to unroll. In one that has not, `{i}` is
// just part of a name.
bool needs_unrolling(const Document& document);

}  // namespace poolprobe::model
