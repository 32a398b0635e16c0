#include "model/shape.hpp"

#include <cmath>
#include <set>

namespace poolprobe::model {
namespace {

bool has_form(const Json& value, Type::Form form) {
  switch (form) {
    case Type::kBoolean:
      return value.is_boolean();
    case Type::kInteger:
      return value.is_number() && std::trunc(value.get<double>()) == value.get<double>();
    case Type::kNumber:
      return value.is_number();
    case Type::kText:
    case Type::kName:
    case Type::kWord:
      return value.is_string();
    case Type::kList:
      return value.is_array();
    default:
      return value.is_object();
  }
}

std::string describe_value(const Json& value) {
  if (value.is_string()) return "the string " + quote(value.get_ref<const std::string&>());
  if (value.is_array()) return "a list";
  return value.is_object() ? "an object" : value.dump();
}

std::string plural_of(const Type& item) {
  if (item.form == Type::kList) return "lists of " + plural_of(*item.item);
  if (item.form == Type::kInteger) return "integers";
  return item.form == Type::kName ? "names" : std::string(item.noun) + "s";
}

bool holds(const Condition& condition, const Json& object) {
  const auto word = object.find(condition.key);
  return word != object.end() && is_among(word->get_ref<const std::string&>(), condition.words);
}

// The earliest condition that fails is the one to correct.
std::string unmet(const Condition& condition, Keys keys, const Json& object) {
  const auto word = object.find(condition.key);
  if (word == object.end()) return unmet(find_key(keys, condition.key)->only_if, keys, object);
  return quote(condition.key) + " is " + word->dump() + "; it needs " +
         alternatives(condition.words);
}

class ShapeChecker {
 public:
  ShapeChecker(const Document& document, bool has_rounds)
      : document_(document), has_rounds_(has_rounds) {}

  // `holder` is the nearest node with a key, or null at the top.
  Json check(const Node& node, const Type& type, const Node* holder) const {
    // Such a number is checked in each round.
    if (has_rounds_ && type.form == Type::kInteger && has_round(node)) return node.value;
    if (!has_form(node.value, type.form)) {
      const bool wants_word = type.form == Type::kWord;
      document_.fail(node, subject(node, holder) + " must be " +
                               (wants_word ? "a string" : describe_type(type)) + ", not " +
                               describe_value(node.value));
    }
    switch (type.form) {
      case Type::kBoolean:
        break;
      case Type::kInteger:
      case Type::kNumber:
        check_range(document_, node, type, subject(node, holder));
        break;
      case Type::kText:
        if (type.min > 0 && node.text().find_first_not_of(" \t\r\n") == std::string::npos) {
          document_.fail(node, subject(node, holder) + " must not be empty");
        }
        break;
      case Type::kName:
        check_name(node.text(), node.position);
        break;
      case Type::kWord:
        if (!find_word(type, node.text())) fail_unknown(node, type.noun, names_of(type.words));
        break;
      case Type::kList:
        return check_list(node, type, holder);
      case Type::kMap:
        return check_map(node, type);
      case Type::kObject:
        return check_object(node, keys_of(type), "a " + std::string(type.noun));
      case Type::kStep:
        return check_step(node);
    }
    return node.value;
  }

 private:
  static std::string subject(const Node& node, const Node* holder) {
    if (!holder) return "the file";
    return (holder == &node ? "" : "an item of ") + quote(holder->key);
  }

  [[noreturn]] void fail_unknown(const Node& node, std::string_view noun, Names choices) const {
    document_.fail(node, "unknown " + std::string(noun) + " " + quote(node.text()) +
                             suggestion(node.text(), choices));
  }

  void check_name(std::string_view name, Position position) const {
    if (name.empty()) document_.fail_at(position, "a name must not be empty");
    if (count_characters(name) > kMaxNameLength) {
      document_.fail_at(position, "this name is longer than the limit of " +
                                      std::to_string(kMaxNameLength) + " characters");
    }
  }

  Json check_list(const Node& node, const Type& type, const Node* holder) const {
    Json list = Json::array();
    std::set<std::string> seen;
    for (const Node& item : node.children) {
      list.push_back(check(item, *type.item, holder));
      if (type.distinct && !seen.insert(item.value.dump()).second) {
        document_.fail(item, item.value.dump() + " is listed twice");
      }
    }
    if (static_cast<std::int64_t>(list.size()) < type.min) {
      document_.fail(
          node, subject(node, holder) + (type.min == 1 ? " must not be empty"
                                                       : " needs " + std::to_string(type.min) +
                                                             " or more " + plural_of(*type.item)));
    }
    return list;
  }

  Json check_map(const Node& node, const Type& type) const {
    Json map = Json::object();
    for (const Node& entry : node.children) {
      check_name(entry.key, entry.key_position);
      map[entry.key] = check(entry, *type.item, &entry);
    }
    return map;
  }

  Json check_object(const Node& node, Keys keys, const std::string& what) const {
    for (const Node& member : node.children) {
      if (find_key(keys, member.key)) continue;
      document_.fail_key(member, "unknown key " + quote(member.key) + " in " + what +
                                     suggestion(member.key, names_of(keys)));
    }
    Json object = Json::object();
    for (const Key& key : keys) {
      const Node* member = node.find(key.name);
      if (!key.only_if.key.empty() && !holds(key.only_if, object)) {
        if (!member) continue;
        document_.fail_key(
            *member, quote(key.name) + " does not apply when " + unmet(key.only_if, keys, object));
      }
      Json value = member ? check(*member, *key.type, member) : default_of(key, object, node.key);
      if (!value.is_null()) {
        if (key.purpose != Key::kComment) object[std::string(key.name)] = std::move(value);
      } else if (key.required) {
        document_.fail(node, what + " needs " + quote(key.name));
      } else if (holds(key.required_if, object)) {
        document_.fail(node, what + " needs " + quote(key.name) + " when " +
                                 quote(key.required_if.key) + " is " +
                                 alternatives(key.required_if.words));
      }
    }
    return object;
  }

  Json check_step(const Node& node) const {
    const Node* verb = node.find("do");
    if (!verb) fail_without_verb(node);
    check(*verb, kTextType, verb);
    const Step* step = find_step(verb->text());
    if (!step) fail_unknown(*verb, "step", step_names());
    const std::string what = "the step \"" + verb->text() + "\"";
    Json object = check_object(node, step->keys, what);
    const std::vector<std::string_view> exclusive = exclusive_keys(*step);
    int given = 0;
    for (const Node& member : node.children) {
      if (!is_among(member.key, exclusive) || ++given == 1) continue;
      document_.fail_key(member, step->takes_one_argument
                                     ? what + " takes one setting; give " + quote(member.key) +
                                           " a step of its own"
                                     : what + " takes only one of " + alternatives(exclusive));
    }
    if (given == 0 && !exclusive.empty())
      document_.fail(node, what + " needs one of " + alternatives(exclusive));
    return object;
  }

  [[noreturn]] void fail_without_verb(const Node& node) const {
    constexpr std::string_view kVerbKey[] = {"do"};
    for (const Node& member : node.children) {
      if (likely_meant(member.key, kVerbKey).empty()) continue;
      document_.fail_key(member, "unknown key " + quote(member.key) + " in a step" +
                                     suggestion(member.key, kVerbKey));
    }
    document_.fail(node, "a step needs \"do\"");
  }

  const Document& document_;
  const bool has_rounds_;
};

// Comes first: a later format may have keys and steps that would otherwise be called unknown.
void check_format_version(const Document& document) {
  const Node* format = document.root().find("format");
  if (format && format->value.is_number_integer() && format->value > kFormatVersion) {
    document.fail(*format, "format " + format->value.dump() + " needs a later poolprobe; this " +
                               "one reads format " + std::to_string(kFormatVersion));
  }
}

}  // namespace

void check_range(const Document& document, const Node& node, const Type& type,
                 const std::string& subject) {
  if (node.value.is_number_integer()) {
    const auto number = node.value.get<std::int64_t>();
    if (number >= type.min && number <= type.max) return;
  } else if (type.form == Type::kNumber && node.value >= type.min && node.value <= type.max) {
    return;
  }
  document.fail(node, subject + " is out of range: it must be from " + std::to_string(type.min) +
                          " to " + std::to_string(type.max));
}

std::string describe_type(const Type& type) {
  switch (type.form) {
    case Type::kBoolean:
      return "true or false";
    case Type::kInteger:
      return "an integer";
    case Type::kNumber:
      return "a number";
    case Type::kText:
      return "a string";
    case Type::kName:
      return "a name";
    case Type::kWord:
      return alternatives(names_of(type.words), "`");
    case Type::kList:
      return "a list of " + plural_of(*type.item);
    case Type::kMap:
      return "an object from names to " + plural_of(*type.item);
    default:
      return "an object";
  }
}

Json check_shape(const Document& document, const Type& type) {
  check_format_version(document);
  return ShapeChecker(document, &type == &kScenarioType).check(document.root(), type, nullptr);
}

}  // namespace poolprobe::model
