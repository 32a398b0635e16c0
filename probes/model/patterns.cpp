#include "model/patterns.hpp"

#include <algorithm>

#include "model/shape.hpp"
#include "model/survey.hpp"

namespace poolprobe::model {
namespace {

// Whether `holds` for the node, or for any inside it.
bool any_within(const Node& node, const Type& type, bool (*holds)(const Node&, const Type&)) {
  if (holds(node, type)) return true;
  const Keys keys =
      type.form == Type::kStep ? find_step(node.at("do").text())->keys : keys_of(type);
  return std::ranges::any_of(node.children, [&](const Node& child) {
    return any_within(child, type.item ? *type.item : *find_key(keys, child.key)->type, holds);
  });
}

bool repeats(const Node& node, const Type& type) {
  return type.form == Type::kInteger ? has_round(node)
                                     : type.form == Type::kStep && node.find("times") != nullptr;
}

bool starts_a_pattern(const Node& node, const Type& type) {
  return (type.roles & kStartsTask) != 0 && has_round(node);
}

}  // namespace

std::string with_round(std::string text, std::string_view number) {
  for (auto at = text.find(kRound); at != std::string::npos; at = text.find(kRound, at))
    text.replace(at, kRound.size(), number);
  return text;
}

std::string_view digits_in(std::string_view name, const std::string& pattern) {
  const std::size_t start = pattern.find(kRound);
  if (!name.starts_with(std::string_view(pattern).substr(0, start))) return {};
  const std::size_t end = std::min(name.find_first_not_of("0123456789", start), name.size());
  for (std::size_t length = 1; start + length <= end; ++length) {
    if (with_round(pattern, name.substr(start, length)) == name) return name.substr(start, length);
  }
  return {};
}

bool is_pattern(std::string_view name) { return name.find(kRound) != std::string_view::npos; }

bool is_hook_for_pattern(const Node& hook) {
  return hook.find("task") != nullptr && has_round(hook.at("task"));
}

bool needs_unrolling(const Document& document) {
  if (any_within(document.root(), kScenarioType, repeats)) return true;
  // A body or a hook for "T{i}" is a pattern, unless other steps start tasks of such names.
  bool has_pattern = false;
  bool is_literal = any_within(document.root().at("steps"), kStepsType, starts_a_pattern);
  const auto note = [&](bool is_for_pattern, const Node& steps) {
    has_pattern = has_pattern || is_for_pattern;
    is_literal = is_literal || (!is_for_pattern && any_within(steps, kStepsType, starts_a_pattern));
  };
  for (const std::string_view key : kByTask) {
    for (const Node& entry : section(document, key)) note(is_pattern(entry.key), entry);
  }
  for (const Node& hook : section(document, "hooks"))
    note(is_hook_for_pattern(hook), hook.at("steps"));
  return has_pattern && !is_literal;
}

}  // namespace poolprobe::model
