// `repeat`, from a typed scenario to what the user is shown.
#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

class Repeat : public Workspace {
 protected:
  // `rest` is the scenario after its title, and begins on line 2.
  Output run(const std::string& rest, const std::string& options = "") const {
    write("s.json", "{\"title\": \"t\",\n" + rest + "}");
    return shell("poolprobe run s.json " + options);
  }

  // Adds s.json to the corpus, with these observations as Java's.
  void expect(const Json& observations) const {
    write("scenarios/pool/runs.json", text_of("s.json"));
    save_expected(path("expected/pool/runs.json"),
                  {load_scenario(path("s.json")).hash, "mock", observations, Json::array()});
  }

  static constexpr const char* kBurst =
      R"("pool": {"core": 8, "max": 32, "queue": "array", "capacity": 200},
      "tasks": {"T{i}": [{"do": "await", "gate": "go", "as": "held"}]},
      "steps": [
        {"do": "repeat", "times": 300, "steps": [{"do": "execute", "task": "T{i}", "as": "burst"}]},
        {"do": "observe", "of": ["queue"], "as": "end"}])";
};

TEST_F(Repeat, OutcomesAreFoldedAndATraceHasARowForEachTypedStep) {
  const Output output = run(kBurst, "--trace");
  EXPECT_THAT(output,
              Exits(0,
                    R"("burst": [{"outcome":"ok","times":232},)"
                    R"({"outcome":{"threw":"RejectedExecutionException"},"times":68}])",
                    R"("held": [{"outcome":"blocked","times":32}])", "300 times: execute T{i}",
                    "T14, ... 194 more", "232 x ok, 68 x threw RejectedExecutionException"));
  EXPECT_THAT(output.out, Not(HasSubstr("burst#")));
}

TEST_F(Repeat, ARunnersErrorNamesTheTypedLineAndTheRound) {
  EXPECT_THAT(
      run(R"("pool": {"capacity": 2}, "tasks": {"T1": [{"do": "await", "gate": "go", "as": "x"}]},
      "steps": [{"do": "repeat", "times": 9, "steps": [{"do": "execute", "task": "T{i}"}]}])"),
      Exits(2, "steps[0].steps[0], line 3, round 4 threw"));
}

TEST_F(Repeat, LongListsAreShownWhereTheyFirstDiffer) {
  Json java = Json::parse(run(kBurst).out)["observations"];
  java["end"]["queue"].push_back("T999");
  expect(java);
  const Output shorter = shell(on_folders("check"));
  EXPECT_THAT(shorter, Exits(1, "end.queue[200]", R"("T999")", "(past the list's end)",
                             "Java's has 201 items and ours 200; the first 200 agree"));
  EXPECT_LT(shorter.out.size(), 1000U);
  java["end"]["queue"].erase(64);
  expect(java);
  EXPECT_THAT(shell(on_folders("check")), Exits(1, "end.queue[64]", R"("T74")", R"("T73")"));
}

TEST_F(Repeat, ADifferenceInFoldedOutcomesNamesItsRound) {
  Json java = Json::parse(run(kBurst).out)["observations"];
  java["burst"][0]["times"] = 231;
  java["burst"][1]["times"] = 69;
  expect(java);
  EXPECT_THAT(
      shell(on_folders("check")),
      Exits(1, "burst[231]", R"(, round 232: {"do": "execute", "task": "T{i}", "as": "burst"})",
            "ours     \"ok\""));
}

TEST_F(Repeat, AFieldThatTheSubjectLacksDoesNotSplitARun) {
  const Output whole = run(R"("pool": {"core": 3}, "steps": [{"do": "repeat", "times": 3, "steps": [
      {"do": "execute", "task": "T{i}"},
      {"do": "observe", "of": ["largest_pool_size", "permits"], "as": "look"}]}])");
  const Json java = Json::parse(whole.out)["observations"];
  ASSERT_EQ(java["look"].size(), 3U);
  expect(java);
  EXPECT_THAT(shell(on_folders("check") + "-v --subject poolprobe-example").out,
              AllOf(HasSubstr("the subject lacks largest_pool_size"), HasSubstr("1 partial")));
}

}  // namespace
}  // namespace poolprobe
