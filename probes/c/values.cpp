#include "c/values.hpp"

#include <cstdio>
#include <cstdlib>

namespace poolprobe::foreign {
namespace {

template <class Type>
const Type& value_in(const Values& values, const std::string& key, std::size_t index,
                     const std::string& type_name) {
  const Type* value =
      index < values.count(key) ? std::get_if<Type>(&values.lists.at(key)[index]) : nullptr;
  if (value != nullptr) return *value;
  misuse("there is no " + type_name + " at " + key + "[" + std::to_string(index) + "]" +
         (values.origin.empty() ? "" : " in " + values.origin));
}

}  // namespace

void misuse(const std::string& what) {
  std::fprintf(stderr, "libpoolprobe: %s\n", what.c_str());
  std::_Exit(2);
}

}  // namespace poolprobe::foreign

poolprobe_values::poolprobe_values(std::initializer_list<std::pair<const char*, Value>> entries) {
  for (const auto& [key, value] : entries) add(key, value);
}

std::size_t poolprobe_values::count(const std::string& key) const {
  const auto found = lists.find(key);
  return found == lists.end() ? 0 : found->second.size();
}

std::int64_t poolprobe_values::integer(const std::string& key, std::size_t index) const {
  return poolprobe::foreign::value_in<std::int64_t>(*this, key, index, "integer");
}

const std::string& poolprobe_values::text(const std::string& key, std::size_t index) const {
  return poolprobe::foreign::value_in<std::string>(*this, key, index, "text");
}
