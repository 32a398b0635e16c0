// What a valid scenario turns into.
#include <gmock/gmock.h>

#include <fstream>
#include <set>

#include "model/scenario.hpp"
#include "model/tests/mistakes.hpp"

namespace poolprobe {
namespace {

Scenario parsed(const std::string& text) { return parse_scenario(text, "f.json"); }

constexpr const char* kSample = R"({
  "title": "A sample", "note": "why", "$schema": "schema.json",
  "hooks": [{"on": "before_offer", "steps": [{"do": "is_interrupted", "as": "in_hook"}]}],
  "tasks": {"A": [{"do": "await", "gate": "go", "as": "in_task"}]},
  "pool": {"core": 2, "queue": "array", "capacity": 100, "as": "built"},
  "pools": {"io": {"kind": "cached"}},
  "steps": [
    {"do": "submit", "task": "A", "pool": "io", "note": "dropped"},
    {"as": "spawned", "do": "spawn", "thread": "T", "steps": [
      {"do": "cancel", "task": "A", "as": "cancelled"}]}
  ]
})";

TEST(Plain, HasEveryDefaultAndNoNote) {
  EXPECT_EQ(parsed(kSample).plain, Json::parse(R"({
    "format": 1, "title": "A sample", "basis": "contract", "priorities": {}, "semaphores": {},
    "hooks": [{"on": "before_offer", "steps": [{"do": "is_interrupted", "as": "in_hook"}]}],
    "tasks": {"A": [{"do": "await", "gate": "go", "interruptible": true, "as": "in_task"}]},
    "pool": {"kind": "thread_pool", "core": 2, "max": 2, "keep_alive_ms": 60000, "queue": "array",
             "allow_core_timeout": false, "capacity": 100, "fair": false, "policy": "abort",
             "name": "worker", "as": "built"},
    "pools": {"io": {"kind": "cached", "name": "io"}},
    "steps": [
      {"do": "submit", "task": "A", "pool": "io"},
      {"do": "spawn", "thread": "T", "as": "spawned", "steps": [
        {"do": "cancel", "task": "A", "interrupt": false, "as": "cancelled"}]}]})"));
}

TEST(Plain, WholeNumbersAreExactIntegers) {
  const auto keep_alive = [](const std::string& written) {
    return parsed(with_steps("", "", "'keep_alive_ms': " + written))
        .plain["pool"]["keep_alive_ms"]
        .dump();
  };
  EXPECT_EQ(keep_alive("100.0"), "100");
  EXPECT_EQ(keep_alive("1E3"), "1000");
  EXPECT_EQ(keep_alive("-0.0"), "0");
  EXPECT_EQ(keep_alive("9007199254740993.0"), "9007199254740993");
  EXPECT_EQ(keep_alive("9223372036854775807"), "9223372036854775807");
  EXPECT_EQ(keep_alive("-9223372036854775808"), "-9223372036854775808");
}

TEST(Plain, WhatOnlyJavaRefusesIsValid) {
  for (const std::string& text : {
           with_steps("", "", "'core': -1, 'queue': 'array', 'capacity': 0"),
           with_steps("{'do': 'invoke_any', 'tasks': []}, {'do': 'sleep', 'ms': -1},"),
           with_steps("{'do': 'await', 'gate': 'never'},"),
           with_steps("{'do': 'set', 'factory': 'new'}, {'do': 'interrupt', 'thread': 'new-2'},"),
           with_steps("{'do': 'set', 'policy': 'custom'},",
                      "'hooks': [{'on': 'rejected', 'steps': [{'do': 'requeue'}]}],"),
           std::string(R"({"title": "t", "pool": {"max": 0, "as": "built"}, "steps": []})"),
       }) {
    EXPECT_EQ(refusal_of(text), "accepted") << text;
  }
}

TEST(Recorders, KnowTheirStepAndOrder) {
  std::map<int, std::string> seen;
  for (const auto& [name, recorder] : parsed(kSample).recorders) {
    seen[recorder.order] = name + " " + recorder.path + " " + std::to_string(recorder.line);
  }
  EXPECT_EQ(seen, (std::map<int, std::string>{{0, "built pool 5"},
                                              {1, "spawned steps[1] 9"},
                                              {2, "cancelled steps[1].steps[0] 10"},
                                              {3, "in_task tasks.A[0] 4"},
                                              {4, "in_hook hooks[0].steps[0] 3"}}));
  EXPECT_EQ(parsed(kSample).recorders.at("spawned").text,
            R"({"do": "spawn", "thread": "T", "as": "spawned"})");
}

TEST(Races, AreFlagged) {
  EXPECT_FALSE(parsed(kSample).has_race);
  EXPECT_TRUE(
      parsed(with_steps("{'do': 'race', 'branches': [[{'do': 'purge'}], [{'do': 'purge'}]]},"))
          .has_race);
}

// If this changes, every expected file that anyone has stored turns stale.
TEST(Hash, IsPinned) { EXPECT_EQ(parsed(kSample).hash, "13488fb3f36d2684"); }

TEST(Hash, IgnoresAllButTheMeaning) {
  const std::string spelt_out =
      "\xEF\xBB\xBF// remark\r\n"
      R"({"steps": [{"task": "A", "future": false, "do": "execute", "note": "n"},
                    {"as": "end", "do": "shutdown"}], /* remark */
          "pool": {"max": 2.0, "core": 2, "queue": "priority", "name": "worker"}, "hooks": [],
          "tasks": {"A": []}, "priorities": {"A": 0}, "format": 1,
          "title": "other", "basis": "implementation", "note": "n"})";
  EXPECT_EQ(parsed(spelt_out).hash, parsed(with_steps("{'do': 'execute', 'task': 'A'},", "",
                                                      "'core': 2, 'queue': 'priority'"))
                                        .hash);
}

TEST(Hash, SeesEachChangeOfMeaning) {
  const std::string steps = "{'do': 'execute', 'task': 'note'},";
  const std::vector<std::string> texts = {
      with_steps(""),
      with_steps(steps),
      with_steps(steps + steps),
      with_steps(steps, "'tasks': {'note': [{'do': 'purge'}]},"),
      with_steps(steps, "'semaphores': {'s': 0},"),
      with_steps(steps, "'pools': {'io': {}},"),
      with_steps(steps, "'pools': {'io': {'name': 'other'}},"),
      with_steps(steps, "", "'core': 2"),
      with_steps(steps, "", "'core': 2, 'max': 1"),
  };
  std::set<std::string> hashes;
  for (const std::string& text : texts) hashes.insert(parsed(text).hash);
  EXPECT_EQ(hashes.size(), texts.size());
}

TEST(FixtureText, ReadsAsAPersonWouldWriteIt) {
  EXPECT_EQ(fixture_text(parsed(with_steps("{'task': 'A', 'do': 'execute', 'future': false},",
                                           "'note': 'why',", "'max': 2, 'core': 1"))),
            R"({
  "title": "t",
  "note": "why",
  "pool": {"max": 2},
  "steps": [
    {"do": "execute", "task": "A"},
    {"do": "shutdown", "as": "end"}
  ]
}
)");
  EXPECT_EQ(parsed(fixture_text(parsed(kSample))).plain, parsed(kSample).plain);
}

TEST(LoadJson, HasAScenariosTolerance) {
  const std::filesystem::path file = std::filesystem::path(POOLPROBE_SCRATCH_DIR) / "saved.json";
  std::ofstream(file) << "\xEF\xBB\xBF{\"a\": [1.0, 0.5, null], // remark\r\n \"b\": {}}\r\n";
  EXPECT_EQ(load_json(file).dump(), R"({"a":[1,0.5,null],"b":{}})");
  std::ofstream(file) << R"({"a": 1, "a": 2})";
  EXPECT_THROW(load_json(file), InputError);
}

}  // namespace
}  // namespace poolprobe
