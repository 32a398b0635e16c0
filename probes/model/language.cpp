#include "model/language.hpp"

namespace poolprobe::model {
namespace {

template <typename Rows>
const typename Rows::value_type* row_named(const Rows& rows, std::string_view name) {
  for (const auto& row : rows) {
    if (row.name == name) return &row;
  }
  return nullptr;
}

}  // namespace

const Step* find_step(std::string_view name) {
  for (const StepGroup& group : step_groups()) {
    if (const Step* step = row_named(group.steps, name)) return step;
  }
  return nullptr;
}

const Key* find_key(Keys keys, std::string_view name) { return row_named(keys, name); }

const Word* find_word(const Type& type, std::string_view name) {
  return row_named(type.words, name);
}

std::vector<std::string_view> step_names() {
  std::vector<std::string_view> names;
  for (const StepGroup& group : step_groups()) {
    for (const Step& step : group.steps) names.push_back(step.name);
  }
  return names;
}

std::vector<std::string_view> exclusive_keys(const Step& step) {
  if (step.takes_one_argument) return names_of(step.arguments);
  return {step.needs_one_of.begin(), step.needs_one_of.end()};
}

Keys keys_of(const Type& type, const Json& value) {
  if (type.form != Type::kStep) return keys_of(type);
  return find_step(value.at("do").get_ref<const std::string&>())->keys;
}

std::string where_allowed(const Step& step, std::string_view marks) {
  if (step.only_in.front() == "main") return "in main's own steps";
  return "directly in a " + alternatives(step.only_in, marks) + " hook";
}

Json default_of(const Key& key, const Json& object, std::string_view own_name) {
  if (key.preset_is_own_name) return own_name;
  if (!key.preset_from.empty()) return object.at(std::string(key.preset_from));
  return key.preset.empty() ? Json() : Json::parse(key.preset);
}

}  // namespace poolprobe::model
