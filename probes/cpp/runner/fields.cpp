// The fields that `observe` and the trace report.
#include <limits>

#include "runner/run.hpp"
#include "runner/traits.hpp"

namespace poolprobe::runner {
namespace {

constexpr std::size_t kWholeList = std::numeric_limits<std::size_t>::max();

template <class Member>
Json by_started_task(const Records& records, Member member, std::size_t limit) {
  Json values = Json::object();
  for (const auto& [task, record] : records.tasks) {
    if (values.size() == limit) break;
    values[task] = record.*member;
  }
  return values;
}

Json live_threads(const Records& records, std::size_t limit) {
  Json names = Json::array();
  for (const std::string& name : records.live_threads) {
    if (names.size() == limit) break;
    names.push_back(name);
  }
  return names;
}

// The fields that the runner keeps itself.
using RecordedField = Json (*)(const Records&, const PoolSlot::Log&, std::size_t limit);

const std::map<std::string, RecordedField>& recorded_fields() {
  using Log = const PoolSlot::Log&;
  using All = const Records&;
  using Limit = std::size_t;
  // clang-format off
  static const std::map<std::string, RecordedField> fields{
    {"started", [](All all, Log, Limit) { return Json(all.started); }},
    {"runs", [](All all, Log, Limit n) { return by_started_task(all, &TaskRecord::runs, n); }},
    {"outcomes", [](All all, Log, Limit n) { return by_started_task(all, &TaskRecord::outcome, n); }},
    {"ran_on", [](All all, Log, Limit n) { return by_started_task(all, &TaskRecord::ran_on, n); }},
    {"threads", [](All all, Log, Limit n) { return live_threads(all, n); }},
    {"stage_calls", [](All all, Log, Limit) { return Json(all.stage_calls); }},
    {"uncaught", [](All all, Log, Limit) { return all.uncaught; }},
    {"threads_created", [](All, Log log, Limit) { return Json(log.threads_created); }},
    {"factory_calls", [](All, Log log, Limit) { return log.factory_calls; }},
    {"after_execute", [](All, Log log, Limit) { return log.after_execute; }},
    {"terminated_calls", [](All, Log log, Limit) { return Json(log.terminated_calls); }},
    {"rejected", [](All, Log log, Limit) { return log.rejected; }},
  };
  // clang-format on
  return fields;
}

Json future_states(Run& run) {
  Json states = Json::object();
  const auto futures = run.with_records([](Records& records, auto&) { return records.futures; });
  for (const auto& [task, future] : futures) states[task] = state_name(*future);
  return states;
}

Json permits(Run& run) {
  Json counts = Json::object();
  for (auto& [name, semaphore] : run.semaphores()) counts[name] = semaphore.available_permits();
  return counts;
}

// None if the subject lacks the field.
std::optional<Json> read_field(Run& run, PoolSlot& slot, const std::string& name,
                               std::size_t limit) {
  const std::string hook = traits::hook_needed_for(name);
  if (!hook.empty() && !slot.is_connected(hook)) return std::nullopt;
  if (const auto found = recorded_fields().find(name); found != recorded_fields().end()) {
    return std::make_optional(run.with_records(
        [&](Records& all, auto&) { return found->second(all, slot.log(), limit); }));
  }
  if (name == "futures") return std::make_optional(future_states(run));
  if (name == "stages") return std::make_optional(stage_states(run));
  if (name == "permits") return std::make_optional(permits(run));
  if (name == "queue") {
    const auto queued = slot.pool().queued(limit);
    return queued ? std::optional(run.names_of(*queued)) : std::nullopt;
  }
  const std::optional<std::int64_t> value = slot.pool().get(name);
  if (!value) return std::nullopt;
  return std::make_optional(traits::is_boolean(name) ? Json(*value != 0) : Json(*value));
}

}  // namespace

std::string state_name(Future& future) {
  constexpr std::array kNames{"pending", "done", "failed", "cancelled"};
  return kNames.at(static_cast<std::size_t>(future.state()));
}

Json observe(Run& run, PoolSlot& slot, const Json& fields) {
  Json values = Json::object();
  for (const Json& field : fields) {
    const auto& name = field.get_ref<const std::string&>();
    if (std::optional<Json> value = read_field(run, slot, name, kWholeList)) {
      values[name] = std::move(*value);
    } else {
      run.with_records([&](Records& records, auto&) { records.missing_fields.insert(name); });
    }
  }
  return values;
}

Json trace_frame(Run& run) {
  constexpr std::size_t kMostEntries = 32;
  PoolSlot& slot = run.slots().at("");
  Json frame = Json::object();
  for (const char* name : {"threads", "queue", "outcomes", "ran_on"}) {
    if (auto value = read_field(run, slot, name, kMostEntries)) frame[name] = std::move(*value);
  }
  const auto note_cut = [&frame](const char* name, std::size_t total) {
    if (frame.contains(name) && frame[name].size() == kMostEntries)
      frame["more"][name] = total - kMostEntries;
  };
  if (const auto size = slot.pool().get("queue_size"))
    note_cut("queue", static_cast<std::size_t>(*size));
  run.with_records([&](Records& records, auto&) {
    note_cut("threads", records.live_threads.size());
    note_cut("outcomes", records.tasks.size());
    if (!frame.contains("threads")) return;
    Json running = Json::object();
    for (const Json& name : frame["threads"]) {
      const Actor& actor = *records.latest_actor_named.at(name);
      if (!actor.tasks.empty()) running[actor.name] = actor.tasks.back();
    }
    frame["running"] = std::move(running);
  });
  return frame;
}

}  // namespace poolprobe::runner
