#include "harness/suite/expected.hpp"

#include <fmt/format.h>

#include "harness/subjects/answer.hpp"
#include "harness/system/files.hpp"

namespace poolprobe {
namespace {

constexpr int kExpectedFormat = 1;

Expected read_expected(const std::string& file, const Scenario& scenario) {
  if (!std::filesystem::exists(file)) throw InputError(file + " is missing");
  Json stored = load_versioned(file, kExpectedFormat);
  if (!stored["observations"].is_object() || !stored["scenario_hash"].is_string() ||
      !stored["runtime"].is_string()) {
    throw InputError(file + R"( is damaged: it needs "observations", "scenario_hash", "runtime")");
  }
  if (stored["scenario_hash"] != scenario.hash) {
    throw InputError(file + " is stale: the scenario has changed since it was captured");
  }
  return {scenario.hash, stored["runtime"].get<std::string>(), std::move(stored["observations"]),
          std::move(stored["trace"])};
}

}  // namespace

Json load_versioned(const std::filesystem::path& file, int format) {
  Json stored = load_json(file);
  if (!stored.contains("format")) {
    throw InputError(
        fmt::format(R"({}: must be an object with "format": {})", file.string(), format));
  }
  const Json& found = stored["format"];
  if (!found.is_number_integer() || found < 1 || found > format) {
    throw InputError(fmt::format("{}: has format {}, but this poolprobe reads none later than {}",
                                 file.string(), json_text(found), format));
  }
  return stored;
}

Expected load_expected(const Corpus& corpus, const Entry& entry) {
  try {
    return read_expected(corpus.expected_file(entry.id), entry.scenario);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{}; run `{}`", error.what(), corpus.command_for("capture", entry.id)));
  }
}

void require_replaceable(const std::filesystem::path& file) {
  namespace fs = std::filesystem;
  if (!fs::exists(file)) return;
  if (fs::is_regular_file(file)) {
    try {
      const Json stored = load_json(file);
      if (stored.contains("scenario_hash") && stored.value("format", Json()) == kExpectedFormat)
        return;
    } catch (const InputError&) {
      // One that was cut short, or has a merge conflict, still begins as it was written.
      constexpr std::size_t kHeading = 100;
      const std::string start = read_text(file).substr(0, kHeading);
      if (start.empty() || start.find(R"("scenario_hash": ")") != std::string::npos) return;
    }
  }
  throw InputError(
      file.string() +
      " is not an expected file that this poolprobe could have written, so capture leaves it "
      "alone; move it away, or give --expected another folder");
}

void save_expected(const std::filesystem::path& file, const Expected& expected) {
  write_atomically(file, fmt::format(R"({{
  "format": {},
  "scenario_hash": {},
  "runtime": {},
  "observations": {},
  "trace": {}
}}
)",
                                     kExpectedFormat, json_text(expected.scenario_hash),
                                     json_text(expected.runtime), json_block(expected.observations),
                                     json_block(expected.trace)));
}

}  // namespace poolprobe
