#include "harness/fuzz/edits.hpp"

#include <algorithm>
#include <set>

#include "model/language.hpp"

namespace poolprobe::fuzz {
namespace {

using Pointer = Json::json_pointer;
using Predicate = std::function<bool(const Json&)>;

// Parents before their members; later members first, since the end of a scenario matters least.
void walk(const Json& value, const Pointer& place,
          const std::function<void(const Json&, const Pointer&)>& visit) {
  visit(value, place);
  if (value.is_array()) {
    for (std::size_t i = value.size(); i-- > 0;) walk(value[i], place / i, visit);
  } else if (value.is_object()) {
    for (const auto& member : value.items()) walk(member.value(), place / member.key(), visit);
  }
}

// From every list at any depth, innermost first.
void erase_items(Json& value, const Predicate& unwanted) {
  if (!value.is_structured()) return;
  for (Json& member : value) erase_items(member, unwanted);
  if (value.is_array()) std::erase_if(value.get_ref<Json::array_t&>(), unwanted);
}

void erase_at(Json& fixture, const Pointer& place) {
  Json& parent = fixture[place.parent_pointer()];
  if (parent.is_array()) {
    parent.erase(std::stoul(place.back()));
  } else {
    parent.erase(place.back());
  }
}

// A task, thread or pool, with every step and hook that names it.
void erase_name(Json& fixture, const std::string& name) {
  for (const char* section : {"tasks", "priorities", "pools"}) {
    if (fixture.contains(section)) fixture[section].erase(name);
  }
  erase_items(fixture, [&name](const Json& item) {
    return std::find(item.begin(), item.end(), name) != item.end();
  });
}

std::set<std::string> names_in(const Json& fixture, const std::set<std::string>& keys) {
  std::set<std::string> names;
  walk(fixture, Pointer(), [&](const Json& value, const Pointer& place) {
    if (!value.is_string()) return;
    const Pointer list = place.parent_pointer();
    if (keys.contains(place.back()) || (!list.empty() && keys.contains(list.back()))) {
      names.insert(value.get<std::string>());
    }
  });
  return names;
}

bool does(const Json& item, const char* action) {
  return item.is_object() && item.value("do", "") == action;
}

// Moves the first step that the task takes after a gate to where main opens that gate.
void hoist_from_task(Json& fixture, const std::string& task, std::size_t wait) {
  Json& body = fixture["tasks"][task];
  for (Json& step : fixture["steps"]) {
    if (does(step, "open") && step["gate"] == body[wait]["gate"]) step = body[wait + 1];
  }
  body.erase(wait + 1);
  body.erase(wait);
}

void add_step_edits(const Json& fixture, std::vector<Edit>& edits) {
  walk(fixture, Pointer(), [&](const Json& value, const Pointer& place) {
    const bool is_section = value.is_structured() && !place.empty() && place != Pointer("/pool") &&
                            place != Pointer("/steps") && place.back() != "of";
    if (is_section) edits.emplace_back([place](Json& draft) { erase_at(draft, place); });
    if (does(value, "spawn") && value["steps"].size() == 1) {
      edits.emplace_back([place](Json& draft) { draft[place] = Json(draft[place]["steps"][0]); });
    }
  });
  const Json tasks = fixture.value("tasks", Json::object());
  for (const auto& task : tasks.items()) {
    for (std::size_t i = 0; i + 2 < task.value().size(); ++i) {
      if (!does(task.value()[i], "await")) continue;
      edits.emplace_back([name = task.key(), i](Json& draft) { hoist_from_task(draft, name, i); });
    }
  }
}

// A smaller pool fills up with one task fewer, which neither edit shows alone.
void add_size_edits(const Json& fixture, std::vector<Edit>& edits) {
  using Keys = std::vector<const char*>;
  for (const Keys& sizes : {Keys{"core", "max"}, Keys{"core"}, Keys{"max"}, Keys{"capacity"}}) {
    const auto can_lower = [&fixture](const char* key) {
      return fixture["pool"].value(key, 0) > 1;
    };
    if (!std::all_of(sizes.begin(), sizes.end(), can_lower)) continue;
    std::set<std::string> tasks = names_in(fixture, {"task"});
    tasks.insert("");
    for (const std::string& task : tasks) {
      edits.emplace_back([sizes, task](Json& draft) {
        for (const char* key : sizes) draft["pool"][key] = draft["pool"][key].get<int>() - 1;
        erase_name(draft, task);
      });
    }
  }
}

// A wide scenario has too many steps to try one at a time.
void add_halving_edits(const Json& fixture, std::vector<Edit>& edits) {
  constexpr std::size_t kShortList = 16;
  walk(fixture, Pointer(), [&](const Json& value, const Pointer& place) {
    if (value.is_number() && place.back() == "times") {
      for (int cut = value.get<int>() / 2; cut > 0; cut /= 2)
        edits.emplace_back(
            [place, cut](Json& draft) { draft[place] = draft[place].get<int>() - cut; });
    }
    if (!value.is_array()) return;
    for (std::size_t length = value.size() / 2; length >= kShortList; length /= 2) {
      for (std::size_t end = value.size(); end >= length; end -= length) {
        edits.emplace_back([place, length, end](Json& draft) {
          const auto last = draft[place].begin() + static_cast<std::ptrdiff_t>(end);
          draft[place].erase(last - static_cast<std::ptrdiff_t>(length), last);
        });
      }
    }
  });
}

// Whether `name` is among `names`, where `{i}` on either side stands for any ending.
bool is_named(const std::string& name, const std::set<std::string>& names) {
  return names.contains(name) || std::ranges::any_of(names, [&name](const std::string& other) {
           const std::size_t stem = std::min(name.find(model::kRound), other.find(model::kRound));
           return stem != std::string::npos && name.substr(0, stem) == other.substr(0, stem);
         });
}

void add_detail_edits(const Json& fixture, std::vector<Edit>& edits) {
  const std::set<std::string> required{"title", "basis", "do", "on", "task", "gate", "message"};
  walk(fixture, Pointer(), [&](const Json& value, const Pointer& place) {
    if (value.is_structured() || required.contains(place.back())) return;
    edits.emplace_back([place](Json& draft) { erase_at(draft, place); });
  });
}

}  // namespace

Edit focus_on(const Difference& difference) {
  return [difference](Json& fixture) {
    const auto shows_it = [&difference](const Json& step) {
      return step.value("as", "") == difference.observation;
    };
    Json& steps = fixture["steps"];
    const auto last = std::find_if(steps.begin(), steps.end(), shows_it);
    if (last != steps.end()) {
      if (does(*last, "observe")) {
        const std::string path = difference.field.substr(difference.observation.size()) + ".";
        const std::string field = path.substr(1, path.find_first_of(".[", 1) - 1);
        if (!field.empty()) (*last)["of"] = Json::array({field});
      }
      steps.erase(last + 1, steps.end());
    }
    std::erase_if(steps.get_ref<Json::array_t&>(),
                  [&](const Json& step) { return does(step, "observe") && !shows_it(step); });
  };
}

std::vector<Edit> edits_of(const Json& fixture) {
  std::vector<Edit> edits;
  edits.emplace_back([](Json& draft) {
    erase_items(draft, [](const Json& item) { return does(item, "observe"); });
  });
  add_halving_edits(fixture, edits);
  const std::set<std::string> names =
      names_in(fixture, {"task", "tasks", "thread", "pool", "stage"});
  for (auto name = names.rbegin(); name != names.rend(); ++name) {
    edits.emplace_back([name = *name](Json& draft) { erase_name(draft, name); });
  }
  add_step_edits(fixture, edits);
  add_size_edits(fixture, edits);
  add_detail_edits(fixture, edits);
  return edits;
}

void tidy(Json& fixture) {
  // A task, hook or priority whose task no step hands over would make the scenario invalid.
  for (std::size_t size = 0; size != fixture.dump().size();) {
    size = fixture.dump().size();
    std::set<std::string> awaited, handed;
    walk(fixture, Pointer(), [&](const Json& value, const Pointer&) {
      if (does(value, "await")) awaited.insert(value.value("gate", ""));
      if (value.is_object() && value.contains("do"))
        handed.merge(names_in(value, {"task", "tasks"}));
    });
    for (const std::string& task : names_in(fixture.value("hooks", Json()), {"task"})) {
      if (!is_named(task, handed)) erase_name(fixture, task);
    }
    for (const char* section : {"tasks", "priorities"}) {
      if (!fixture.contains(section)) continue;
      std::erase_if(fixture[section].get_ref<Json::object_t&>(), [&handed](const auto& entry) {
        return !is_named(entry.first, handed) || entry.second.empty();
      });
    }
    erase_items(fixture, [&awaited](const Json& item) {
      const auto lacks = [&item](const char* list) {
        return item.contains(list) && item[list].empty();
      };
      return lacks("steps") || lacks("tasks") ||
             (does(item, "open") && !is_named(item.value("gate", ""), awaited));
    });
  }
}

}  // namespace poolprobe::fuzz
