// `poolprobe explore` on scenarios that must not pass. `make mutants` does the same for pools.
#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

using Explore = Workspace;

constexpr const char* kFlaky = R"({"title": "One gate for two tasks", "pool": {"core": 2},
  "tasks": {"A": [{"do": "await", "gate": "go"}, {"do": "execute", "task": "A2"}],
            "B": [{"do": "await", "gate": "go"}, {"do": "execute", "task": "B2"}]},
  "steps": [{"do": "execute", "task": "A"}, {"do": "execute", "task": "B"},
            {"do": "open", "gate": "go"}, {"do": "observe", "of": ["started"], "as": "end"}]})";

TEST_F(Explore, FindsAFlakyFixtureAndItsTokenReplaysTheOddOutcome) {
  write("flaky.json", kFlaky);
  const Output found = shell("poolprobe explore flaky.json");
  ASSERT_THAT(found, Exits(1, "must have one outcome", "outcomes: 2", "worker-1", "| worker-2"));
  const std::size_t command = found.out.find("replay: ") + 8;
  const std::string replay = found.out.substr(command, found.out.find('\n', command) - command);
  const Output first = shell(replay + " | grep -v schedules");
  EXPECT_THAT(first, Exits(0, R"(1  {"end":{"started":["A","B",)", "ran A2"));
  EXPECT_EQ(shell(replay + " | grep -v schedules").out, first.out);
}

TEST_F(Explore, ComparesAnOrdinaryScenarioWithItsExpectedFile) {
  EXPECT_THAT(shell("poolprobe explore scenarios --expected expected"), Exits(0, "1 passed"));
  add("pool/runs",
      scenario_with(R"("pool": {})", R"("pool": {"core": 0, "max": 1, "keep_alive_ms": 0})"));
  EXPECT_THAT(shell("poolprobe explore scenarios --expected expected"),
              Exits(1, "differs from the JDK's"));
}

TEST_F(Explore, AnHourCostsNothingAndAWaitWithNoEndIsAViolation) {
  write("hour.json",
        R"({"title": "t", "pool": {"keep_alive_ms": 3600000, "allow_core_timeout": true},
    "steps": [{"do": "execute", "task": "A"}, {"do": "sleep", "ms": 7200000},
              {"do": "observe", "of": ["pool_size"], "as": "end"}]})");
  EXPECT_THAT(shell("poolprobe explore hour.json"), Exits(0, R"({"end":{"pool_size":0}})"));
  write("stuck.json", R"({"title": "t", "pool": {}, "steps": [{"do": "take", "as": "x"}]})");
  EXPECT_THAT(shell("poolprobe explore stuck.json"), Exits(1, "stuck: main waits for a task"));
}

TEST_F(Explore, FindsTheOutcomesOfTheJdkAmongOurs) {
  EXPECT_THAT(shell("poolprobe explore --jdk --jdk-runs 50 " +
                    shell_quoted(POOLPROBE_SOURCE_DIR "/probes/races/execute_vs_shutdown.json")),
              Exits(0, "outcomes: 2", "not among ours: 0"));
}

TEST_F(Explore, AnOutcomeOfTheJdkThatWeLackFailsOnlyAfterACompleteSearch) {
  // A deliberate difference: Java reorders equal priorities.
  write("equal.json", R"({"title": "t", "pool": {"queue": "priority"}, "steps": [
    {"do": "enqueue", "task": "A"}, {"do": "enqueue", "task": "B"}, {"do": "enqueue", "task": "C"},
    {"do": "race", "branches": [[{"do": "drain", "as": "x"}], [{"do": "is_interrupted"}]]}]})");
  const std::string explore = "poolprobe explore equal.json --jdk --jdk-runs 3 ";
  EXPECT_THAT(shell(explore), Exits(1, "complete", "not among ours: 1", R"(["A","C","B"])"));
  EXPECT_THAT(shell(explore + "--max-schedules 1"), Exits(0, "0 passed, 0 failed, 1 inconclusive"));
}

TEST_F(Explore, BadInputIsStatusTwo) {
  write("flaky.json", kFlaky);
  EXPECT_THAT(shell("poolprobe explore absent.json"), Exits(2, "absent.json"));
  EXPECT_THAT(shell("poolprobe explore tmp"), Exits(2, "holds no scenario"));
  EXPECT_THAT(shell("poolprobe explore flaky.json --replay s-99999.1"),
              Exits(2, "another scenario"));
}

}  // namespace
}  // namespace poolprobe
