// A validated scenario, and the ways to get one.
#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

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
  std::optional<int> round;  // if the name is of one round of a repeat
};

// The copies of one step, whose outcomes make one observation.
struct Fold {
  struct Part {
    std::string name;  // that it records under
    int round = 0;
  };

  std::vector<Part> parts;
  bool has_lists = false;  // each records a list, as in a task's body
};

// The way back from the steps that a runner gets to those that were typed. Empty without `repeat`.
struct Unrolling {
  Json typed;                           // like Scenario::plain, before unrolling
  std::map<std::string, Fold> folds;    // by observation name
  std::vector<std::string> main_steps;  // for each that a runner gets: its path, line and round
  std::vector<std::size_t> last_steps;  // for each that was typed: the last of those that it became
};

struct Scenario {
  Json plain;  // what a runner gets: defaults filled in, notes dropped, repeats unrolled
  std::string title;
  std::string note;
  std::string basis;
  std::string hash;  // of the meaning alone
  bool has_race = false;
  std::map<std::string, Recorder> recorders;  // by observation name
  Unrolling unrolling;

  bool is_unrolled() const { return !unrolling.typed.is_null(); }
  const Json& typed() const { return is_unrolled() ? unrolling.typed : plain; }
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
