// The table as a JSON Schema. It covers what check_shape does; the rest needs the whole scenario.
#include "model/language.hpp"
#include "model/load.hpp"

namespace poolprobe {
namespace model {
namespace {

Json one_key(std::string_view key, Json value) {
  Json object;
  object[std::string(key)] = std::move(value);
  return object;
}

Json one_item(std::string_view item) { return Json::array({item}); }
Json enum_of(Names names) { return one_key("enum", std::vector(names.begin(), names.end())); }
Json requiring(std::string_view key) { return one_key("required", one_item(key)); }

Json implication(Json condition, std::string_view branch, Json consequence) {
  Json rule = one_key("if", std::move(condition));
  rule[std::string(branch)] = std::move(consequence);
  return rule;
}

Json condition_schema(const Condition& condition, Keys keys) {
  const Key& key = *find_key(keys, condition.key);
  Json schema = one_key("properties", one_key(key.name, enum_of(condition.words)));
  const bool met_by_default =
      !key.preset.empty() && is_among(Json::parse(key.preset).get<std::string>(), condition.words);
  if (!met_by_default) schema["required"] = one_item(key.name);
  if (!key.only_if.key.empty()) schema["allOf"].push_back(condition_schema(key.only_if, keys));
  return schema;
}

Json type_schema(const Type& type);

Json object_schema(Keys keys) {
  Json schema = one_key("type", "object");
  schema["additionalProperties"] = false;
  for (const Key& key : keys) {
    Json& property = schema["properties"][std::string(key.name)] = type_schema(*key.type);
    property["description"] = key.meaning;
    if (!key.preset.empty()) property["default"] = Json::parse(key.preset);
    if (key.required) schema["required"].push_back(key.name);
    if (!key.only_if.key.empty()) {
      schema["allOf"].push_back(implication(condition_schema(key.only_if, keys), "else",
                                            one_key("not", requiring(key.name))));
    }
    if (!key.required_if.key.empty()) {
      schema["allOf"].push_back(
          implication(condition_schema(key.required_if, keys), "then", requiring(key.name)));
    }
  }
  return schema;
}

Json type_schema(const Type& type) {
  Json schema;
  switch (type.form) {
    case Type::kBoolean:
      return one_key("type", "boolean");
    case Type::kInteger:
      schema["type"] = {"integer", "string"};
      schema["pattern"] = R"(^-?[0-9]*(\{i\}[0-9]*)+$)";
      schema["minimum"] = type.min;
      schema["maximum"] = type.max;
      break;
    case Type::kNumber:
      return {{"type", "number"}, {"minimum", type.min}, {"maximum", type.max}};
    case Type::kText:
      schema["type"] = "string";
      if (type.min > 0) schema["minLength"] = type.min;
      break;
    case Type::kName:
      schema["type"] = "string";
      schema["minLength"] = 1;
      schema["maxLength"] = kMaxNameLength;
      break;
    case Type::kWord:
      return enum_of(names_of(type.words));
    case Type::kList:
      schema["type"] = "array";
      schema["items"] = type_schema(*type.item);
      if (type.min > 0) schema["minItems"] = type.min;
      if (type.distinct) schema["uniqueItems"] = true;
      break;
    case Type::kMap:
      schema["type"] = "object";
      schema["propertyNames"] = type_schema(kNameType);
      schema["additionalProperties"] = type_schema(*type.item);
      break;
    case Type::kObject:
      return object_schema(keys_of(type));
    case Type::kStep:
      return one_key("$ref", "#/definitions/step");
  }
  return schema;
}

Json step_rule(const Step& step) {
  Json shape = object_schema(step.keys);
  shape["description"] = step.meaning;
  for (const Key& key : shared_step_keys()) {
    if (!find_key(step.keys, key.name)) continue;
    shape["properties"][std::string(key.name)] =
        one_key("$ref", "#/definitions/" + std::string(key.name));
  }
  for (const std::string_view key : exclusive_keys(step)) shape["oneOf"].push_back(requiring(key));
  Json condition = requiring("do");
  condition["properties"]["do"]["const"] = step.name;
  return implication(std::move(condition), "then", std::move(shape));
}

// For a file without `repeat`, in which no integer may be written as "{i}".
void forbid_rounds(Json& schema) {
  if (!schema.is_object()) return;
  if (schema.erase("pattern") > 0) schema["type"] = "integer";
  for (Json& part : schema) forbid_rounds(part);
}

Json file_schema(const Type& type) {
  Json schema = type_schema(type);
  schema["$schema"] = "http://json-schema.org/draft-07/schema#";
  schema["title"] = "poolprobe " + std::string(type.noun);
  return schema;
}

}  // namespace
}  // namespace model

std::string load_schema_text() {
  Json schema = model::file_schema(model::kLoadType);
  model::forbid_rounds(schema);
  return schema.dump(2) + "\n";
}

std::string schema_text() {
  Json schema = model::file_schema(model::kScenarioType);
  schema["definitions"] = model::object_schema(model::shared_step_keys()).at("properties");
  Json& step = schema["definitions"]["step"] = model::requiring("do");
  step["type"] = "object";
  step["properties"]["do"] = model::enum_of(model::step_names());
  for (const model::StepGroup& group : model::step_groups()) {
    for (const model::Step& row : group.steps) step["allOf"].push_back(model::step_rule(row));
  }
  return schema.dump(2) + "\n";
}

}  // namespace poolprobe
