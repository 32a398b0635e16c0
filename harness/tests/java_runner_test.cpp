// What the Java runner must report, beyond the observations that the corpus checks.
#include <gmock/gmock.h>

#include "harness/subjects/jdk.hpp"
#include "harness/subjects/subject.hpp"
#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

// One server answers every test, so each also shows that the one before it cleaned up.
class JavaRunner : public ::testing::Test {
 protected:
  static void SetUpTestSuite() {
    jdk_ = std::make_unique<ServerSubject>(java_runner(jdk_to_run("")));
  }
  static void TearDownTestSuite() { jdk_.reset(); }

  // Task H waits for the gate "go".
  static Answer answer_to(const std::string& pool, const std::string& steps) {
    const std::string text = R"({"title": "t", "tasks": {"H": [{"do": "await", "gate": "go"}]},
      "pool": )" + pool + R"(, "steps": [{"do": "execute", "task": "H", "as": "first"}, )" +
                             steps + "]}";
    return run_text(text);
  }

  static Answer run_text(const std::string& text) {
    return jdk_->run(parse_scenario(text, "test"), {.trace = true});
  }

 private:
  static inline std::unique_ptr<ServerSubject> jdk_;
};

TEST_F(JavaRunner, SaysWhoWaitsForWhatWhenMainIsStuck) {
  const Answer answer =
      answer_to("{}", R"({"do": "submit", "task": "B"}, {"do": "get", "task": "B"})");
  EXPECT_EQ(
      answer.reason,
      "stuck: main waits for the future of B (steps[2]); worker-1 waits for gate go in task H");
  EXPECT_FALSE(answer.retire);
}

TEST_F(JavaRunner, NamesTheLivelockOfAFairSynchronousQueue) {
  SKIP_WITHOUT_JDK_17();
  const Answer answer = answer_to(R"({"core": 2, "queue": "synchronous", "fair": true})", R"(
      {"do": "execute", "task": "A"}, {"do": "open", "gate": "go"},
      {"do": "interrupt", "thread": "worker-1"}, {"do": "interrupt", "thread": "worker-1"},
      {"do": "execute", "task": "B"}, {"do": "execute", "task": "C"},
      {"do": "interrupt", "thread": "worker-1"})");
  EXPECT_THAT(answer.deliberate, HasSubstr("spins for ever"));
  EXPECT_TRUE(answer.retire);
}

TEST_F(JavaRunner, AsDoesNotCatchAMistakeInTheScenario) {
  EXPECT_THAT(
      answer_to("{}", R"({"do": "get", "task": "B", "as": "early"}, {"do": "submit", "task": "B"})")
          .reason,
      HasSubstr("task B has no future yet"));
}

TEST_F(JavaRunner, AllowsTwoThousandThreadsAndNoMore) {
  const std::string fill = R"({"do": "prestart_all_core_threads", "as": "added"})";
  EXPECT_EQ(answer_to(R"({"core": 2000})", fill).observations["added"], 1999);
  EXPECT_THAT(answer_to(R"({"core": 2001})", fill).reason, HasSubstr("2,000 live threads"));
}

TEST_F(JavaRunner, SettlesAndTracesWithMainsFlagSet) {
  const Answer answer = answer_to("{}", R"({"do": "interrupt"}, {"do": "execute", "task": "B"},
      {"do": "open", "gate": "go"}, {"do": "is_interrupted", "as": "flag"})");
  EXPECT_EQ(answer.observations["flag"], true);
  EXPECT_EQ(answer.trace[2]["queue"], Json::array({"B"}));
  EXPECT_EQ(answer.trace[3]["outcomes"]["B"], "returned");
}

TEST_F(JavaRunner, ReportsEqualPrioritiesOnlyWhenTheirOrderShows) {
  const std::string pool = R"({"queue": "priority"})";
  const std::string two = R"({"do": "execute", "task": "B"}, {"do": "execute", "task": "C"})";
  EXPECT_EQ(answer_to(pool, two).deliberate, "");
  for (const std::string look :
       {R"(, {"do": "open", "gate": "go"})", R"(, {"do": "peek", "as": "x"})",
        R"(, {"do": "shutdown_now", "as": "x"})",
        R"(, {"do": "observe", "of": ["queue"], "as": "x"})"}) {
    EXPECT_THAT(answer_to(pool, two + look).deliberate, HasSubstr("equal priorities")) << look;
  }
}

TEST_F(JavaRunner, ReportsTheOtherDeliberateDifferences) {
  const std::string scheduled = R"({"kind": "scheduled"})";
  const std::string timer =
      R"({"do": "schedule_at_fixed_rate", "task": "B", "delay_ms": 3600000, "period_ms": 3600000}, )";
  const std::string stop = R"({"do": "shutdown_now", "as": "returned"})";
  EXPECT_EQ(answer_to(scheduled, timer + stop).deliberate, "");
  EXPECT_THAT(answer_to(scheduled, timer + timer + stop).deliberate, HasSubstr("undue tasks"));
  EXPECT_THAT(
      answer_to(scheduled, timer + R"({"do": "run", "task": "B", "future": true})").deliberate,
      HasSubstr("run by hand"));
  EXPECT_THAT(answer_to("{}", R"({"do": "set", "max": 536870912})").deliberate,
              HasSubstr("29 bits"));
  EXPECT_EQ(answer_to("{}", R"({"do": "set", "max": 2147483647})").deliberate, "");
  EXPECT_THAT(answer_to(R"({"queue": "synchronous", "policy": "discard_oldest"})",
                        R"({"do": "execute", "task": "B", "as": "second"})")
                  .deliberate,
              HasSubstr("overflows"));
}

TEST_F(JavaRunner, ReportsATimerThatTheLongestDelayStarves) {
  SKIP_WITHOUT_JDK_17();
  const auto deliberate_with = [](const std::string& delay) {
    return answer_to(R"({"kind": "scheduled", "core": 2})", R"(
        {"do": "schedule_at_fixed_rate", "task": "H", "delay_ms": 0, "period_ms": 86400000},
        {"do": "schedule", "task": "L", "delay_ms": )" + delay + "}")
        .deliberate;
  };
  EXPECT_EQ(deliberate_with("9223372036854775807"), "");
  const Answer starved = run_text(R"({"title": "t", "pool": {"kind": "scheduled"},
      "tasks": {"P": [{"do": "await", "gate": "go"}]}, "steps": [
      {"do": "schedule_at_fixed_rate", "task": "P", "delay_ms": 0, "period_ms": 10}, {"do": "sleep", "ms": 60},
      {"do": "schedule", "task": "L", "delay_ms": 9223372036854775807}, {"do": "open", "gate": "go", "as": "x"}]})");
  EXPECT_THAT(starved.deliberate, HasSubstr("starves"));
}

TEST_F(JavaRunner, ReportsAWaitThatTheTerminatedHookHoldsPastItsTimeout) {
  SKIP_WITHOUT_JDK_17();
  const Answer answer = run_text(R"({"title": "t", "pool": {},
      "hooks": [{"on": "terminated", "steps": [{"do": "await", "gate": "go"}]}], "steps": [
      {"do": "spawn", "thread": "stopper", "steps": [{"do": "shutdown"}]},
      {"do": "spawn", "thread": "waiter", "steps": [{"do": "await_termination", "timeout_ms": 0, "as": "x"}]}]})");
  EXPECT_THAT(answer.deliberate, HasSubstr("past its timeout"));
}

using JvmInCi = Workspace;

TEST_F(JvmInCi, StartsWhateverTheJobHasSet) {
  for (const std::string setting :
       {"JAVA_TOOL_OPTIONS=-XX:+UseG1GC _JAVA_OPTIONS=-verbose:gc JDK_JAVA_OPTIONS=-XX:+UseZGC",
        "env -u XDG_CACHE_HOME LC_ALL=C HOME=$PWD/Zoë TMPDIR=$PWD/Zoë", "XDG_CACHE_HOME=$PWD/a:b",
        "XDG_CACHE_HOME=$PWD/$(printf 'Latin\\351')", "XDG_CACHE_HOME=/dev/null",
        "ulimit -n 64 &&"}) {
    EXPECT_THAT(
        shell("mkdir -p Zoë && " + setting + " poolprobe run --jdk scenarios/pool/runs.json <&-"),
        Exits(0, R"("zeroth": "ok")"))
        << setting;
  }
}

}  // namespace
}  // namespace poolprobe
