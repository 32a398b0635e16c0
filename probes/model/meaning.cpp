#include "model/meaning.hpp"

#include <array>
#include <cinttypes>
#include <cstdio>

namespace poolprobe {
namespace model {
namespace {

bool holds_steps(const Type& type) {
  return type.form == Type::kStep || (type.item && holds_steps(*type.item));
}

// Drops defaults, and the keys that `keep` turns down.
Json essence(const Json& plain, const Type& type, bool (*keep)(const Key&),
             std::string_view own_name = {}) {
  if (!plain.is_structured()) return plain;
  Json result(plain.type());
  if (type.form == Type::kList) {
    for (const Json& item : plain) result.push_back(essence(item, *type.item, keep));
  } else if (type.form == Type::kMap) {
    const Json absent = type.item_default.empty() ? Json() : Json::parse(type.item_default);
    for (const auto& [name, item] : plain.items()) {
      if (item != absent) result[name] = essence(item, *type.item, keep, name);
    }
  } else {
    for (const Key& key : keys_of(type, plain)) {
      const auto member = plain.find(key.name);
      if (member == plain.end() || !keep(key)) continue;
      Json value = essence(*member, *key.type, keep);
      if (value != default_of(key, plain, own_name))
        result[std::string(key.name)] = std::move(value);
    }
  }
  return result;
}

// Keys in the table's order. The top level, and whatever holds steps or pools, has a line for each.
void write_value(std::string& out, const Json& value, const Type& type, const std::string& margin) {
  if (!value.is_structured() || value.empty()) {
    out += value.dump();
    return;
  }
  const bool tall = &type == &kScenarioType ||
                    (type.item && (holds_steps(type) || type.item->form == Type::kObject));
  const std::string inner = tall ? margin + "  " : margin;
  bool first = true;
  const auto write_item = [&](std::string_view name, const Json& item, const Type& item_type) {
    if (!std::exchange(first, false)) out += tall ? "," : ", ";
    if (tall) out += "\n" + inner;
    if (value.is_object()) out += Json(name).dump() + ": ";
    write_value(out, item, item_type, inner);
  };
  out += value.is_array() ? '[' : '{';
  if (type.item) {
    for (const auto& [name, item] : value.items()) write_item(name, item, *type.item);
  } else {
    for (const Key& key : keys_of(type, value)) {
      if (value.contains(key.name))
        write_item(key.name, value.at(std::string(key.name)), *key.type);
    }
  }
  if (tall) out += "\n" + margin;
  out += value.is_array() ? ']' : '}';
}

}  // namespace

std::string meaning_hash(const Json& plain) {
  const Json meaning =
      essence(plain, kScenarioType, [](const Key& key) { return key.purpose == Key::kMeaning; });
  return stable_hash(meaning.dump());
}

std::string summary_line(const Json& plain, const Type& type) {
  std::string line;
  write_value(line, essence(plain, type, [](const Key& key) { return !holds_steps(*key.type); }),
              type, "");
  return line;
}

}  // namespace model

// FNV-1a.
std::string stable_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  std::array<char, 17> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64, hash);
  return digits.data();
}

std::string fixture_text(const Scenario& scenario) {
  using model::kScenarioType;
  Json fixture =
      model::essence(scenario.typed(), kScenarioType, [](const model::Key&) { return true; });
  if (!scenario.note.empty()) fixture["note"] = scenario.note;
  std::string text;
  model::write_value(text, fixture, kScenarioType, "");
  return text + "\n";
}

}  // namespace poolprobe
