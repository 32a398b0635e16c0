#include "harness/subjects/folding.hpp"

#include <charconv>

#include "model/language.hpp"

namespace poolprobe {
namespace {

// After hundreds of steps every list is long, and its start says enough. Busy threads go first.
void shorten(Json& frame) {
  constexpr std::size_t kItems = 6;
  frame.erase("step");
  if (frame.contains("running")) frame.erase("ran_on");
  const Json running = frame.value("running", Json());
  if (frame.value("threads", Json()).is_array()) {
    Json::array_t busy, others;
    for (const Json& thread : frame["threads"])
      (thread.is_string() && running.contains(thread.get<std::string>()) ? busy : others)
          .push_back(thread);
    busy.insert(busy.end(), others.begin(), others.end());
    frame["threads"] = std::move(busy);
  }
  if (frame.contains("more") && !frame["more"].is_object()) frame.erase("more");
  for (const char* field : {"threads", "queue", "outcomes"}) {
    if (!frame.contains(field) || frame[field].size() <= kItems) continue;
    Json& items = frame[field];
    Json& more = frame["more"][field];
    more = (more.is_number_integer() ? more.get<std::size_t>() : 0) + items.size() - kItems;
    items.erase(std::next(items.begin(), kItems), items.end());
  }
  if (!frame.contains("threads") || !running.is_object()) return;
  std::erase_if(frame["running"].get_ref<Json::object_t&>(), [&frame](const auto& entry) {
    return std::count(frame["threads"].begin(), frame["threads"].end(), entry.first) == 0;
  });
}

// A subject that ignores `trace_steps` gives a frame for each of the first steps, and no numbers.
Json frames_of_typed_steps(const Scenario& scenario, const Json& trace) {
  std::map<Json, const Json*> by_step;
  for (std::size_t i = 0; i < trace.size(); ++i)
    by_step[trace[i].value("step", Json(i))] = &trace[i];
  Json frames = Json::array();
  for (const std::size_t step : scenario.unrolling.last_steps) {
    if (!by_step.contains(step)) break;
    frames.push_back(*by_step[step]);
    shorten(frames.back());
  }
  return frames;
}

}  // namespace

void fold_answer(const Scenario& scenario, Answer& answer) {
  if (!scenario.is_unrolled()) return;
  if (answer.observed()) fold_observations(scenario, answer.observations);
  answer.reason = with_typed_steps(scenario, answer.reason);
  if (answer.trace.is_array()) answer.trace = frames_of_typed_steps(scenario, answer.trace);
}

void fold_observations(const Scenario& scenario, Json& observations) {
  for (const auto& [name, fold] : scenario.unrolling.folds) {
    Json outcomes = Json::array();
    for (const Fold::Part& part : fold.parts) {
      const auto found = observations.find(part.name);
      if (found == observations.end()) continue;
      if (fold.has_lists && found->is_array()) {
        outcomes.insert(outcomes.end(), found->begin(), found->end());
      } else {
        outcomes.push_back(std::move(*found));
      }
      observations.erase(found);
    }
    observations.erase(name);
    if (!outcomes.empty()) observations[name] = runs_of(outcomes);
  }
}

std::string with_typed_steps(const Scenario& scenario, const std::string& message) {
  constexpr std::string_view kOpening = "steps[";
  std::string text = message;
  for (auto at = text.find(kOpening); at != std::string::npos; at = text.find(kOpening, at)) {
    std::size_t step = scenario.unrolling.main_steps.size();
    const char* end =
        std::from_chars(&text[at + kOpening.size()], text.data() + text.size(), step).ptr;
    if (step >= scenario.unrolling.main_steps.size() || *end != ']') {
      ++at;
      continue;
    }
    const std::string& typed = scenario.unrolling.main_steps[step];
    text.replace(at, end + 1 - &text[at], typed);
    at += typed.size();
  }
  return text;
}

Json runs_of(const Json& outcomes) {
  Json runs = Json::array();
  for (auto first = outcomes.begin(); first != outcomes.end();) {
    const auto end = std::find_if_not(first, outcomes.end(), [&first](const Json& outcome) {
      return same_value(outcome, *first);
    });
    runs.push_back({{"times", end - first}, {"outcome", *first}});
    first = end;
  }
  return runs;
}

Json outcomes_of(const Json& runs) {
  Json outcomes = Json::array();
  for (const Json& run : runs) {
    // An expected file may be damaged.
    if (!run.contains("outcome") || !run.value("times", Json()).is_number_integer()) continue;
    const std::size_t times = std::min(run["times"].get<std::size_t>(), model::kMaxUnrolledSteps);
    outcomes.insert(outcomes.end(), times, run["outcome"]);
  }
  return outcomes;
}

}  // namespace poolprobe
