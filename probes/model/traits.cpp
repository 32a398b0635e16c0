// The columns of the table that the runners need. They link no model, so these reach them as
// probes/traits.json.
#include <set>

#include "model/language.hpp"

namespace poolprobe {

std::vector<std::string_view> model::duration_keys() {
  std::set<std::string_view> names;
  const auto add = [&names](Keys keys) {
    for (const Key& key : keys) {
      if (key.type == &kMillisType) names.insert(key.name);
    }
  };
  add(keys_of(kPoolType));
  for (const std::string_view step : step_names()) add(find_step(step)->arguments);
  return {names.begin(), names.end()};
}

std::string traits_text() {
  Json traits{{"note", "Made by `make docs` from the table in probes/model; do not edit."},
              {"durations", model::duration_keys()}};
  for (const std::string_view name : model::step_names()) {
    const model::Step& step = *model::find_step(name);
    if (!step.waits_for.empty()) traits["waits_for"][std::string(name)] = step.waits_for;
    if (step.timeouts != 1) traits["timeouts"][std::string(name)] = step.timeouts;
  }
  for (const model::Word& field : model::kFieldType.words) {
    traits["fields"].push_back(field.name);
    if (field.is_boolean) traits["boolean_fields"][std::string(field.name)] = true;
    if (!field.needs_hook.empty()) traits["needs_hook"][std::string(field.name)] = field.needs_hook;
  }
  return traits.dump(2) + "\n";
}

}  // namespace poolprobe
