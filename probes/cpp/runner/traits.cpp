#include "runner/traits.hpp"

namespace poolprobe::runner::traits {
namespace {

const Json& column(const char* name) {
  static const Json table = Json::parse(
#include "traits.inc"
  );
  return table.at(name);
}

}  // namespace

std::string wait_in(const Json& step) {
  const std::string verb = step.at("do");
  if (!column("waits_for").contains(verb)) return "waits in " + verb;
  std::string what = column("waits_for")[verb];
  for (std::size_t open = what.rfind('{'); open != std::string::npos;
       open = open > 0 ? what.rfind('{', open - 1) : std::string::npos) {
    const std::size_t length = what.find('}', open) - open + 1;
    std::string names;
    for (const Json& name : step.value(what.substr(open + 1, length - 2), Json()))
      names += (names.empty() ? "" : ", ") + name.get<std::string>();
    what.replace(open, length, names);
  }
  return "waits for " + what;
}

int timeouts_of(const Json& step) {
  return column("timeouts").value(step.at("do").get<std::string>(), 1);
}

bool is_field(const std::string& name) {
  return std::count(column("fields").begin(), column("fields").end(), name) > 0;
}

bool is_boolean(const std::string& field) { return column("boolean_fields").contains(field); }

std::string hook_needed_for(const std::string& field) {
  return column("needs_hook").value(field, "");
}

}  // namespace poolprobe::runner::traits
