#include <gmock/gmock.h>

#include "model/scenario.hpp"

namespace poolprobe {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Each argument is on a line of its own, from the second.
Scenario with_steps(const std::string& steps, const std::string& more = "") {
  return parse_scenario("{\"title\": \"t\", \"pool\": {\"queue\": \"priority\"}, \"steps\": [\n" +
                            steps + "]\n" + more + "}",
                        "s");
}

std::string refusal_of(const std::string& steps, const std::string& more = "") {
  try {
    with_steps(steps, more);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string repeated(const std::string& arguments, const std::string& steps) {
  return R"({"do": "repeat", )" + arguments + R"(, "steps": [)" + steps + "]}";
}

std::vector<Json> column(const Json& list, const char* key) {
  std::vector<Json> values;
  for (const Json& item : list) values.push_back(item.value(key, Json()));
  return values;
}

constexpr const char* kExecute = R"({"do": "execute", "task": "T{i}", "as": "x"})";

TEST(Unroll, RoundsFillNamesTextsAndNumbers) {
  const Json steps = with_steps(repeated(R"("times": 2, "from": 10, "by": -3)",
                                         R"({"do": "sleep", "ms": "-{i}00", "as": "s{i}"},
                                            {"do": "set_local", "value": "{i}+{i}"})"))
                         .plain["steps"];
  EXPECT_EQ(steps, Json::parse(R"([
      {"do": "sleep", "ms": -1000, "as": "s10"}, {"do": "set_local", "value": "10+10"},
      {"do": "sleep", "ms": -700, "as": "s7"}, {"do": "set_local", "value": "7+7"}])"));
}

TEST(Unroll, AnInnerRepeatCanCountFromTheOuterRound) {
  const Scenario scenario = with_steps(
      repeated(R"("times": 2)", repeated(R"("times": "{i}", "from": "{i}0")", kExecute)));
  EXPECT_THAT(column(scenario.plain["steps"], "task"), ElementsAre("T10", "T20", "T21"));
  EXPECT_EQ(scenario.unrolling.folds.at("x").parts.size(), 3U);
  EXPECT_EQ(scenario.unrolling.main_steps[2], "steps[0].steps[0].steps[0], line 2, round 21");
  EXPECT_EQ(scenario.recorders.at("x").path, "steps[0].steps[0].steps[0]");
}

TEST(Unroll, APatternServesEveryTaskSoNamedAndThoseThatItsBodyNames) {
  const Json plain = with_steps(repeated(R"("times": 2)", kExecute), R"(,
      "tasks": {"T{i}": [{"do": "execute", "task": "U{i}0"}], "T2": [],
                "U{i}": [{"do": "throw", "message": "{i}"}]},
      "priorities": {"T{i}": "-{i}"},
      "hooks": [{"on": "before_execute", "task": "T{i}", "steps": [{"do": "purge"}]}])")
                         .plain;
  EXPECT_EQ(plain["tasks"].size(), 3U);
  EXPECT_EQ(plain["tasks"]["T2"], Json::array());
  EXPECT_EQ(plain["tasks"]["U10"][0]["message"], "10");
  EXPECT_EQ(plain["priorities"], Json::parse(R"({"T1": -1, "T2": -2})"));
  EXPECT_THAT(column(plain["hooks"], "task"), ElementsAre("T1", "T2"));
}

TEST(Unroll, APatternNeedsNoRepeatAndTimesFillsAList) {
  const char* body = R"(, "tasks": {"T{i}": [{"do": "purge"}]})";
  EXPECT_TRUE(with_steps(R"({"do": "execute", "task": "T7", "as": "x"})", body)
                  .plain["tasks"]
                  .contains("T7"));
  EXPECT_EQ(with_steps(R"({"do": "invoke_all", "tasks": ["T{i}", "U"], "times": 2, "as": "x"})")
                .plain["steps"][0],
            Json::parse(R"({"do": "invoke_all", "tasks": ["T1", "U", "T2", "U"], "as": "x"})"));
}

TEST(Unroll, WithoutARepeatTheMarkIsPartOfAName) {
  const Scenario scenario = with_steps(
      kExecute, R"(, "tasks": {"T{i}": [{"do": "execute", "task": "U{i}"}], "U{i}": []})");
  EXPECT_FALSE(scenario.is_unrolled());
  EXPECT_EQ(scenario.plain["steps"][0]["task"], "T{i}");
}

TEST(Unroll, APatternServesPaddedNumbersAndAHookNeedsNoRepeat) {
  const Json plain = with_steps(R"({"do": "execute", "task": "T007", "as": "x"})", R"(,
      "tasks": {"T{i}": [{"do": "execute", "task": "U{i}"}]},
      "hooks": [{"on": "before_execute", "task": "U{i}", "steps": [{"do": "purge"}]}])")
                         .plain;
  EXPECT_EQ(plain["tasks"]["T007"][0]["task"], "U7");
  EXPECT_THAT(column(plain["hooks"], "task"), ElementsAre("U7"));
}

TEST(Unroll, AFixtureKeepsItsRepeats) {
  const Scenario scenario = with_steps(repeated(R"("times": 500)", kExecute));
  EXPECT_LT(fixture_text(scenario).size(), 300U);
  EXPECT_EQ(parse_scenario(fixture_text(scenario), "again").plain, scenario.plain);
  EXPECT_NE(scenario.hash, with_steps(repeated(R"("times": 501)", kExecute)).hash);
}

TEST(Unroll, AMistakeNamesTheTypedLineAndTheRound) {
  const std::string submits = repeated(R"("times": 3)", R"({"do": "submit", "task": "T{i}"})");
  EXPECT_THAT(refusal_of(submits + ",\n" +
                         repeated(R"("times": 9)", R"({"do": "get", "task": "T{i}", "as": "x"})")),
              ::testing::StartsWith("s:3:62: in round 4: task \"T4\" has no future"));
  const std::string once = repeated(R"("times": 1)", kExecute);
  const std::pair<std::string, const char*> mistakes[] = {
      {refusal_of(once + "," + once), R"(two steps record "x")"},
      {refusal_of(once + R"(, {"do": "purge", "as": "x"})"), R"(two steps record "x")"},
      {refusal_of(once + R"(, {"do": "execute", "task": "U{i}"})"), "is in no repeat"},
      {refusal_of(R"({"do": "sleep", "ms": "{i}", "as": "x"})"), "is in no repeat"},
      {refusal_of(once, R"(, "tasks": {"t{i}": []})"), R"(no step names a task that fits "t{i}")"},
      {refusal_of(repeated(R"("times": 11)", kExecute), R"(, "tasks": {"T{i}": [], "T1{i}": []})"),
       "fits both"},
      {refusal_of(repeated(R"("times": 3, "by": -1)", kExecute)), "reaches round -1"},
      {refusal_of(repeated(R"("times": 1)", R"({"do": "run", "task": "T{j}"})")), "only {i} can"},
      {refusal_of(once, R"(, "semaphores": {"s{i}": 1})"), "cannot have {i}"},
      {refusal_of(repeated(R"("times": 0)", kExecute)), "from 1 to"},
      {refusal_of(repeated(R"("times": 1, "as": "y")", kExecute)), R"(unknown key "as")"},
      {refusal_of(repeated(R"("times": 1)", R"({"do": "sleep", "ms": "{i}*2"})")), "only digits"},
      {refusal_of(repeated(R"("times": 3)", R"({"do": "set", "core": "{i}000000000"})")),
       "in round 3: \"core\" is out of range"},
  };
  for (const auto& [message, cause] : mistakes) EXPECT_THAT(message, HasSubstr(cause));
}

TEST(Unroll, EveryWayToGrowHasALimit) {
  const char* too_many = "more steps than the limit of 100000";
  EXPECT_THAT(refusal_of(repeated(R"("times": 100001)", kExecute)), HasSubstr(too_many));
  EXPECT_THAT(refusal_of(repeated(R"("times": 9999)", repeated(R"("times": 99000)", kExecute))),
              HasSubstr(too_many));
  EXPECT_THAT(refusal_of(R"({"do": "invoke_all", "tasks": [], "times": 2000000000})"),
              HasSubstr(too_many));
  const std::string heavy = R"({"do": "throw", "message": ")" + std::string(1 << 20, 'x') + "\"}";
  EXPECT_THAT(refusal_of(repeated(R"("times": 999)", heavy)), HasSubstr("limit of 64 MiB"));
}

}  // namespace
}  // namespace poolprobe
