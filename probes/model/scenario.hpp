// A validated scenario, and the ways to get one.
#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

namespace poolprobe {

using Json = nlohmann::json;

// Input that the user must correct. what() is "file:line:column: cause", ready to print.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The step that records an observation.
struct Recorder {
  std::string path;  // such as "steps[3]", "tasks.A[0]" or "pool"
  std::string text;  // the step as compact JSON
  int line = 0;
  int order = 0;  // the constructor first, then main's steps as written, then tasks and hooks
};

struct Scenario {
  Json plain;  // what a runner gets: defaults filled in, notes dropped
  std::string title;
  std::string note;
  std::string basis;
  std::string hash;  // of the meaning alone
  bool has_race = false;
  std::map<std::string, Recorder> recorders;  // by observation name
};

// Both throw InputError. `origin` stands for the file in messages.
Scenario load_scenario(const std::filesystem::path& file);
Scenario parse_scenario(std::string_view text, const std::string& origin);

// Reads any JSON file that people may have saved, with a scenario's tolerance and nesting limit.
// A whole number becomes an integer however it was written. Both throw InputError, also for a
// duplicate key.
Json load_json(const std::filesystem::path& file);
Json parse_json(std::string_view text, const std::string& origin);

// Sixteen hexadecimal digits that stay the same in every release. It guards against no forger.
std::string stable_hash(std::string_view text);

// The scenario as a person would write it: no defaults, one step a line.
std::string fixture_text(const Scenario& scenario);

// Both come from the table that defines the language.
std::string schema_text();
std::string traits_text();
std::string reference_page();

}  // namespace poolprobe
