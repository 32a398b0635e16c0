#include "harness/suite/known_failures.hpp"

#include <fmt/core.h>

#include "harness/system/files.hpp"

namespace poolprobe {
namespace {

constexpr int kKnownFailuresFormat = 1;

// Only scenarios can be listed: a probe binary or the transcript has no excuse.
bool is_listable(const Result& result, const Corpus& corpus) { return corpus.has(result.id); }

}  // namespace

KnownFailures KnownFailures::load(const std::filesystem::path& file) {
  Json stored = load_versioned(file, kKnownFailuresFormat);
  if (!stored["known_failures"].is_object() || stored.size() != 2) {
    throw InputError(file.string() + R"(: must hold just "format" and "known_failures", )"
                                     "an object of scenario ids and reasons");
  }
  KnownFailures list;
  list.file_ = file;
  for (const auto& member : stored["known_failures"].items()) {
    const Json& reason = member.value();
    if (!reason.is_string() ||
        reason.get<std::string>().find_first_not_of(" \t") == std::string::npos) {
      throw InputError(
          fmt::format("{}: {} needs a reason, as a string", file.string(), member.key()));
    }
    list.reasons_[member.key()] = reason.get<std::string>();
  }
  return list;
}

KnownFailures KnownFailures::update(const std::filesystem::path& file, const Corpus& corpus,
                                    const std::vector<Result>& results) {
  KnownFailures list = std::filesystem::is_regular_file(file) ? load(file) : KnownFailures();
  list.file_ = file;
  std::erase_if(list.reasons_, [&corpus](const auto& listed) { return !corpus.has(listed.first); });
  for (const Result& result : results) {
    if (!is_listable(result, corpus) || result.status == Status::invalid) continue;
    if (result.status == Status::failed) {
      list.reasons_.try_emplace(result.id, brief_reason(result));
    } else {
      list.reasons_.erase(result.id);
    }
  }
  write_atomically(file, fmt::format("{{\n  \"format\": {},\n  \"known_failures\": {}\n}}\n",
                                     kKnownFailuresFormat, json_block(list.reasons_)));
  return list;
}

void KnownFailures::apply(Result& result) const {
  const auto listed = reasons_.find(result.id);
  if (listed == reasons_.end()) return;
  result.excuse = listed->second;
  if (result.status == Status::failed) {
    result.status = Status::known_failure;
  } else if (result.status == Status::passed) {
    result.status = Status::failed;
    result.reason = "this known failure now passes; remove it from " + file_.string();
  }
}

std::vector<Result> KnownFailures::vanished(const Corpus& corpus) const {
  std::vector<Result> results;
  for (const auto& [id, reason] : reasons_) {
    if (corpus.has(id)) continue;
    results.push_back(
        {.id = id,
         .topic = topic_of(id),
         .status = Status::failed,
         .reason = "this known failure no longer exists; remove it from " + file_.string(),
         .excuse = reason});
  }
  return results;
}

}  // namespace poolprobe
