#include "harness/reports/timeline.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/reports/table.hpp"
#include "harness/subjects/answer.hpp"
#include "harness/system/text.hpp"
#include "model/language.hpp"

namespace poolprobe {
namespace {

constexpr std::size_t kTracedSteps = 200;
constexpr std::size_t kShownItem = 200;

std::string as_word(const Json& value) {
  return abridged(value.is_string() ? value.get<std::string>() : json_text(value), kShownItem);
}

const Json& part_of(const Json& object, const std::string& key) {
  static const Json absent;
  return object.contains(key) ? object[key] : absent;
}

std::string step_words(const Json& step) {
  std::string words = as_word(step["do"]);
  if (step["do"] == "repeat") {
    return fmt::format("{} times: {}{}", as_word(step["times"]), step_words(step["steps"][0]),
                       step["steps"].size() > 1 ? ", ..." : "");
  }
  std::string settings;
  for (const auto& argument : step.items()) {
    const std::string& key = argument.key();
    const Json& value = argument.value();
    if (key == "task" || key == "gate" || key == "thread" || key == "semaphore") {
      words += " " + as_word(value);
    } else if (key != "do" && key != "as" && key != "of" && key != "steps" && key != "branches" &&
               (value != false || step["do"] == "set" || key == "interruptible") &&
               !(key == "interruptible" && value == true)) {
      settings += fmt::format(" {}={}", key, as_word(value));
    }
  }
  return words + settings;
}

// Marks a list that the trace has cut short. An older trace does not say by how much.
std::vector<TimelineItem> with_cut_marked(std::vector<TimelineItem> items, const Json& frame,
                                          const char* field) {
  constexpr std::size_t kTracedItems = 32;
  if (const Json& more = part_of(part_of(frame, "more"), field); !more.is_null()) {
    if (more != 0) items.push_back({"... " + as_word(more) + " more", "cut"});
  } else if (items.size() == kTracedItems) {
    items.push_back({"... maybe more", "cut"});
  }
  return items;
}

// Thread to task. A trace without "running" shows only each task's latest run.
Json running_tasks(const Json& frame) {
  if (part_of(frame, "running").is_object()) return frame["running"];
  Json running = Json::object();
  for (const auto& task : part_of(frame, "outcomes").items()) {
    if (task.value() == "running")
      running[as_word(part_of(part_of(frame, "ran_on"), task.key()))] = task.key();
  }
  return running;
}

TimelineCell threads_cell(const Json& frame) {
  if (!part_of(frame, "threads").is_array()) return std::nullopt;
  const Json running = running_tasks(frame);
  std::vector<TimelineItem> items;
  for (const Json& thread : frame["threads"]) {
    const std::string name = as_word(thread);
    const Json& task = part_of(running, thread.is_string() ? thread.get<std::string>() : name);
    items.push_back(task.is_null() ? TimelineItem{name, "idle"}
                                   : TimelineItem{name + ": " + as_word(task), "running"});
  }
  return with_cut_marked(std::move(items), frame, "threads");
}

TimelineCell queue_cell(const Json& frame) {
  if (!part_of(frame, "queue").is_array()) return std::nullopt;
  std::vector<TimelineItem> items;
  for (const Json& task : frame["queue"]) items.push_back({as_word(task), "queued"});
  return with_cut_marked(std::move(items), frame, "queue");
}

TimelineCell tasks_cell(const Json& frame) {
  if (!part_of(frame, "outcomes").is_object()) return std::nullopt;
  std::vector<TimelineItem> items;
  for (const auto& task : frame["outcomes"].items()) {
    const Json& outcome = task.value();
    const std::string name = as_word(task.key());
    if (outcome == "running" || outcome == "returned") {
      items.push_back({name + " " + as_word(outcome), as_word(outcome)});
    } else {
      items.push_back({name + " threw " + as_word(part_of(outcome, "threw")), "threw"});
    }
  }
  return with_cut_marked(std::move(items), frame, "outcomes");
}

void add_runs(const Json& repeat, const Json& observations, std::vector<TimelineItem>& items) {
  constexpr std::size_t kShownRuns = 4;
  for (const Json& step : repeat["steps"]) {
    if (step["do"] == "repeat") add_runs(step, observations, items);
    const std::string name = step.value("as", "");
    const Json& runs = part_of(observations, name);
    if (name.find(model::kRound) != std::string::npos) items.push_back({as_word(name), "cut"});
    if (!runs.is_array()) continue;
    for (std::size_t i = 0; i < std::min(runs.size(), kShownRuns); ++i) {
      const Json& outcome = part_of(runs[i], "outcome");
      const bool threw = outcome.contains("threw");
      items.push_back({(i == 0 ? as_word(name) + ": " : "") + as_word(part_of(runs[i], "times")) +
                           " x " +
                           (threw ? "threw " + as_word(outcome["threw"]) : as_word(outcome)),
                       threw ? "threw" : "value"});
    }
    if (runs.size() > kShownRuns) items.push_back({"...", "cut"});
  }
}

TimelineCell recorded_cell(const Json& step, const Json& observations) {
  if (!observations.is_object()) return std::nullopt;
  std::vector<TimelineItem> items;
  if (step["do"] == "repeat") {
    add_runs(step, observations, items);
    return items;
  }
  const std::string name = step.value("as", "");
  if (!observations.contains(name)) return items;
  const Json& outcome = observations[name];
  if (outcome.contains("threw")) {
    items.push_back({"threw " + as_word(outcome["threw"]), "threw"});
  } else if (outcome.is_object()) {
    for (const auto& field : outcome.items()) {
      items.push_back({as_word(field.key()) + "=" + as_word(field.value()), "value"});
    }
  } else {
    items.push_back({as_word(outcome), "value"});
  }
  return items;
}

std::string cell_words(const TimelineCell& cell) {
  if (!cell) return "?";
  std::vector<std::string> words;
  for (const TimelineItem& item : *cell) words.push_back(item.text);
  return words.empty() ? "-" : fmt::format("{}", fmt::join(words, ", "));
}

}  // namespace

std::vector<TimelineRow> timeline_of(const Scenario& scenario, const Json& trace,
                                     const Json& observations) {
  const Json& steps = scenario.typed()["steps"];
  std::vector<TimelineRow> rows;
  for (std::size_t i = 0; i < std::min(steps.size(), kTracedSteps); ++i) {
    const Json frame = trace.is_array() && i < trace.size() ? trace[i] : Json();
    rows.push_back({step_words(steps[i]),
                    {threads_cell(frame), queue_cell(frame), tasks_cell(frame),
                     recorded_cell(steps[i], observations)}});
  }
  if (steps.size() > kTracedSteps) {
    rows.push_back({"... " + counted(steps.size() - kTracedSteps, "more step") + ", not traced"});
    rows.back().cells.fill(std::vector<TimelineItem>());
  }
  return rows;
}

std::string terminal_timeline(const std::vector<TimelineRow>& rows) {
  std::vector<std::vector<std::string>> table{{"#", "step"}};
  table.front().insert(table.front().end(), kTimelineColumns.begin(), kTimelineColumns.end());
  for (const TimelineRow& row : rows) {
    std::vector<std::string> cells{std::to_string(table.size() - 1), row.step};
    for (const TimelineCell& cell : row.cells) cells.push_back(cell_words(cell));
    table.push_back(std::move(cells));
  }
  return aligned_table(std::move(table));
}

}  // namespace poolprobe
