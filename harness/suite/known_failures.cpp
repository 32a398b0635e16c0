#include "harness/suite/known_failures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/system/files.hpp"

namespace poolprobe {
namespace {

// Format 1 has only "known_failures", with a bare reason for each. Format 2 still allows those.
constexpr int kKnownFailuresFormat = 2;
constexpr const char* kNoAnswer = "(no answer)";

bool has_only_keys(const Json& object, std::initializer_list<const char*> keys) {
  return std::ranges::count_if(keys, [&](const char* key) { return object.contains(key); }) ==
         std::ssize(object);
}

// "a, b" for the fields of `lacked` that are not `allowed`.
std::string newly_lacked(const std::set<std::string>& lacked,
                         const std::set<std::string>& allowed) {
  std::vector<std::string> fields;
  std::ranges::set_difference(lacked, allowed, std::back_inserter(fields));
  return fmt::format("{}", fmt::join(fields, ", "));
}

}  // namespace

Symptoms symptoms_of(const Result& result) {
  if (!result.answer.observed()) {
    // What follows these marks depends on the time limit, or on the order of threads.
    const std::string& reason = result.answer.reason;
    return {{kNoAnswer,
             reason.substr(0, std::min(reason.find(" within "), reason.find_first_of(";\n")))}};
  }
  constexpr std::size_t kLongestValue = 200;
  Symptoms symptoms = result.wrong_values;
  for (auto& [field, value] : symptoms) {
    if (const std::string text = json_text(value); text.size() > kLongestValue)
      value = "hash " + stable_hash(text);
  }
  return symptoms;
}

KnownFailures KnownFailures::load(const std::filesystem::path& file) {
  const Json stored = load_versioned(file, kKnownFailuresFormat);
  const Json partial = stored.value("partial", Json::object());
  if (!stored.value("known_failures", Json()).is_object() || !partial.is_object() ||
      !has_only_keys(stored, {"format", "known_failures", "partial", "passed"})) {
    throw InputError(file.string() +
                     R"(: must hold "format" and "known_failures", an object of scenario ids, )"
                     R"(and beside them only the object "partial" and the list "passed")");
  }
  KnownFailures list;
  list.file_ = file;
  for (const auto& [id, entry] : stored["known_failures"].items())
    list.failures_[id] = list.read_failure(id, entry);
  for (const auto& [id, fields] : partial.items())
    list.agreeing_[id] = list.read_names(fields, "the partial " + id);
  for (const std::string& id :
       list.read_names(stored.value("passed", Json::array()), "\"passed\"")) {
    list.agreeing_[id] = {};
  }
  return list;
}

KnownFailures KnownFailures::load_or_begin(const std::filesystem::path& file) {
  if (std::filesystem::is_regular_file(file)) return load(file);
  KnownFailures list;
  list.file_ = file;
  return list;
}

std::set<std::string> KnownFailures::read_names(const Json& list, const std::string& what) const {
  if (!list.is_array() || !std::all_of(list.begin(), list.end(), std::mem_fn(&Json::is_string))) {
    throw InputError(fmt::format("{}: {} must be a list of strings", file_.string(), what));
  }
  return list.get<std::set<std::string>>();
}

KnownFailures::Failure KnownFailures::read_failure(const std::string& id, const Json& entry) const {
  const Json reason = entry.is_object() ? entry.value("reason", Json()) : entry;
  if (!reason.is_string() ||
      reason.get<std::string>().find_first_not_of(" \t") == std::string::npos) {
    throw InputError(fmt::format("{}: {} needs a reason, as a string", file_.string(), id));
  }
  Failure failure{.reason = reason.get<std::string>()};
  if (!entry.is_object()) return failure;
  if (!has_only_keys(entry, {"reason", "fails_with", "missing", "varies"}) ||
      !entry.value("fails_with", Json::object()).is_object() ||
      !entry.value("varies", Json(false)).is_boolean()) {
    throw InputError(fmt::format(
        R"({}: beside its "reason", {} may hold only the object "fails_with", the list "missing" and the boolean "varies")",
        file_.string(), id));
  }
  if (entry.contains("fails_with")) failure.symptoms = entry["fails_with"].get<Symptoms>();
  failure.missing = read_names(entry.value("missing", Json::array()), "\"missing\" of " + id);
  failure.varies = entry.value("varies", false);
  return failure;
}

void KnownFailures::record(const Result& result, bool varies) {
  // Neither says anything about the subject.
  if (result.status == Status::invalid || result.answer.kind == Answer::Kind::void_run) return;
  const auto listed = failures_.find(result.id);
  if (listed != failures_.end() && listed->second.varies) return;
  agreeing_.erase(result.id);
  if (result.status != Status::failed) {
    failures_.erase(result.id);
    if (result.compared) agreeing_[result.id] = result.lacked;
    return;
  }
  Failure failure{
      .reason = listed != failures_.end() ? listed->second.reason : brief_reason(result),
      .varies = varies};
  if (!varies) {
    failure.symptoms = symptoms_of(result);
    failure.missing = result.lacked;
  }
  failures_[result.id] = std::move(failure);
}

void KnownFailures::save(const Corpus& corpus) {
  const auto has_vanished = [&corpus](const auto& listed) { return !corpus.has(listed.first); };
  std::erase_if(failures_, has_vanished);
  std::erase_if(agreeing_, has_vanished);
  Json failures = Json::object(), partial = Json::object(), passed = Json::array();
  for (const auto& [id, failure] : failures_) {
    Json& entry = failures[id] = {{"reason", failure.reason}};
    if (failure.symptoms) entry["fails_with"] = *failure.symptoms;
    if (!failure.missing.empty()) entry["missing"] = failure.missing;
    if (failure.varies) entry["varies"] = true;
  }
  for (const auto& [id, lacked] : agreeing_) {
    if (lacked.empty()) {
      passed.push_back(id);
    } else {
      partial[id] = lacked;
    }
  }
  write_atomically(file_, fmt::format("{{\n  \"format\": {},\n  \"known_failures\": {},\n  "
                                      "\"partial\": {},\n  \"passed\": {}\n}}\n",
                                      kKnownFailuresFormat, json_block(failures),
                                      json_block(partial), json_block(passed)));
}

void KnownFailures::fail_as_worse(Result& result, const std::string& change) const {
  result.status = Status::failed;
  result.reason =
      fmt::format("{}{}worse than {} lists: {}. To accept that, use --write-known-failures",
                  result.reason, result.reason.empty() ? "" : "\n", file_.string(), change);
}

void KnownFailures::apply(Result& result) const {
  if (result.status == Status::invalid || result.answer.kind == Answer::Kind::void_run) return;
  if (const auto listed = failures_.find(result.id); listed != failures_.end())
    return apply_failure(listed->second, result);
  const auto listed = agreeing_.find(result.id);
  if (listed == agreeing_.end() || result.status == Status::failed) return;
  result.is_as_listed = result.compared && newly_lacked(result.lacked, listed->second).empty();
  if (!result.is_as_listed) {
    fail_as_worse(result,
                  listed->second.empty() ? "it used to pass" : "more of it used to be compared");
  }
}

void KnownFailures::apply_failure(const Failure& failure, Result& result) const {
  result.excuse = failure.reason;
  if (result.status == Status::passed && !failure.varies) {
    result.status = Status::failed;
    result.reason = "this known failure now passes; remove it from " + file_.string();
    return;
  }
  if ((failure.symptoms || failure.varies) && result.status == Status::unsupported)
    return fail_as_worse(result, "it used to run");
  if (failure.symptoms && !failure.varies) {
    const std::string lost =
        failure.symptoms->contains(kNoAnswer) ? "" : newly_lacked(result.lacked, failure.missing);
    if (!lost.empty()) return fail_as_worse(result, "it used to report " + lost);
    for (const auto& [field, value] : symptoms_of(result)) {
      const auto listed = failure.symptoms->find(field);
      if (listed == failure.symptoms->end())
        return fail_as_worse(result, fmt::format("{}: {} is new", field, json_text(value)));
      if (!same_value(listed->second, value)) {
        return fail_as_worse(result, fmt::format("{} was {}, and is {}", field,
                                                 json_text(listed->second), json_text(value)));
      }
    }
  }
  result.is_as_listed = true;
  if (result.status == Status::failed) result.status = Status::known_failure;
}

std::vector<Result> KnownFailures::vanished(const Corpus& corpus) const {
  std::vector<Result> results;
  for (const auto& [id, failure] : failures_) {
    if (corpus.has(id)) continue;
    results.push_back(
        {.id = id,
         .topic = topic_of(id),
         .status = Status::failed,
         .reason = "this known failure no longer exists; remove it from " + file_.string(),
         .excuse = failure.reason});
  }
  for (const auto& [id, lacked] : agreeing_) {
    if (corpus.has(id)) continue;
    results.push_back({.id = id, .topic = topic_of(id)});
    fail_as_worse(results.back(), "it no longer exists");
  }
  return results;
}

}  // namespace poolprobe
