// The runners as a user meets them, through `poolprobe run`.
#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

class Runner : public Workspace {
 protected:
  // `rest` is the scenario after its title.
  Output run(const std::string& rest, const std::string& options = "") const {
    write("s.json", R"({"title": "t", )" + rest + "}");
    return shell("poolprobe run s.json " + options);
  }

  static constexpr const char* kOneTask = R"("pool": {}, "steps": [{"do": "execute", "task": "A"},
      {"do": "observe", "of": ["started", "pool_size"], "as": "end"}])";
};

TEST_F(Runner, NamesWhoWaitsForWhatWhenStuck) {
  EXPECT_THAT(
      run(R"("pool": {"allow_core_timeout": true}, "tasks": {"A": [{"do": "await", "gate": "go"}]},
      "steps": [{"do": "submit", "task": "A"}, {"do": "get", "task": "A", "as": "x"}])"),
      Exits(2,
            "stuck: main waits for the future of A (steps[1]); worker-1 waits for gate go "
            "in task A"));
}

TEST_F(Runner, IsNotStuckWhileATimerIsToCome) {
  EXPECT_THAT(run(R"("pool": {"kind": "scheduled"}, "steps": [
      {"do": "schedule", "task": "A", "delay_ms": 60}, {"do": "get", "task": "A", "as": "x"}])"),
              Exits(0, R"("x")", R"("A")"));
}

TEST_F(Runner, AFutureThatDoesNotExistYetIsAnErrorThatAsDoesNotCatch) {
  EXPECT_THAT(run(R"("pool": {}, "steps": [{"do": "get", "task": "A", "as": "x"},
                                            {"do": "submit", "task": "A"}])"),
              Exits(2, "task A has no future yet"));
}

TEST_F(Runner, AnUnrecordedExceptionOnMainIsAnError) {
  EXPECT_THAT(run(R"("pool": {}, "steps": [{"do": "shutdown", "as": "x"},
                                            {"do": "execute", "task": "A"}])"),
              Exits(2, "steps[1] threw", "RejectedExecutionException"));
}

TEST_F(Runner, RefusesMoreThan2000LiveThreads) {
  EXPECT_THAT(run(R"("pool": {"core": 100000},
                     "steps": [{"do": "prestart_all_core_threads", "as": "x"}])",
                  "--timeout 200"),
              Exits(2, "2,000 live threads"));
}

TEST_F(Runner, ASettingThatTheAdapterNeverReadIsUnsupported) {
  EXPECT_THAT(run(R"("pool": {"capacity": 3}, "steps": [{"do": "shutdown", "as": "x"}])",
                  "--subject poolprobe-example"),
              Exits(2, R"(the pool has no setting for "capacity": 3)"));
}

TEST_F(Runner, AMissingHookOrMethodIsUnsupported) {
  EXPECT_THAT(run(R"("pool": {}, "hooks": [{"on": "terminated", "steps": [{"do": "interrupt"}]}],
                     "steps": [{"do": "shutdown", "as": "x"}])",
                  "--subject poolprobe-example"),
              Exits(2, "the pool has no terminated hook"));
  EXPECT_THAT(
      run(R"("pool": {}, "steps": [{"do": "purge", "as": "x"}])", "--subject poolprobe-example"),
      Exits(2, "the pool has no purge"));
}

TEST_F(Runner, AMissingGetterDoesNotHideTheOtherFields) {
  EXPECT_THAT(run(kOneTask, "--subject poolprobe-example"),
              Exits(0, R"("started":["A"])", "missing", "pool_size"));
}

TEST_F(Runner, AQuietPeriodWaitsForAPoolThatPolls) {
  EXPECT_THAT(run(kOneTask, "--subject 'odd-pools polling'"), Exits(0, R"("started":["A"])"));
}

TEST_F(Runner, APoolThatSpinsIsReportedAsNeverSettling) {
  EXPECT_THAT(run(kOneTask, "--subject 'odd-pools spinning'"), Exits(2, "never settles"));
}

std::string repeated(const std::string& steps, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += steps + ",";
  return text;
}

// One permit, held for 7 ms by a task that comes every 2 ms: on the scenario's clock a task ends
// every 7 ms, so 28 have ended by 200 ms.
TEST_F(Runner, ManyShortSleepsGiveTheAnswerOfTheScenariosOwnClock) {
  const std::string scenario =
      R"("pool": {"core": 2, "capacity": 1, "policy": "discard"}, "semaphores": {"db": 1},
      "tasks": {"A": [{"do": "acquire", "semaphore": "db"}, {"do": "sleep", "ms": 7}, {"do": "release", "semaphore": "db"}]},
      "steps": [)" +
      repeated(R"({"do": "execute", "task": "A"}, {"do": "sleep", "ms": 2})", 100) +
      R"({"do": "observe", "of": ["completed_task_count"], "as": "end"}])";
  for (const char* subject : {"", "--jdk"})
    EXPECT_THAT(run(scenario, subject), Exits(0, R"("completed_task_count":28)"));
}

TEST_F(Runner, ATraceShowsEveryBusyWorkerAndMarksWhatItCuts) {
  const std::string scenario =
      R"("pool": {"core": 3}, "tasks": {"A": [{"do": "await", "gate": "go"}]}, "steps": [)" +
      repeated(R"({"do": "execute", "task": "A"})", 202) + R"({"do": "shutdown", "as": "end"}])";
  for (const std::string subject : {"", "--jdk"}) {
    EXPECT_THAT(
        run(scenario, "--trace " + subject),
        Exits(0, "worker-1: A, worker-2: A, worker-3: A", "A, ... 165 more", "... 3 more steps"));
  }
}

TEST_F(Runner, BothCallTheSameRunsStuckInTheSameWords) {
  const std::string held = R"("pool": {}, "tasks": {"A": [{"do": "await", "gate": "go",
      "interruptible": false}]}, "steps": [{"do": "submit", "task": "A"}, )";
  const std::string ending = R"(, "as": "x"}, {"do": "open", "gate": "go"}])";
  for (const std::string subject : {"", "--jdk"}) {
    for (const auto& [steps, words] :
         {std::pair(R"({"do": "invoke_all", "tasks": ["B", "C"])", "for all of B, C (steps[1])"),
          {R"({"do": "completion_take")", "for a task to complete (steps[1])"},
          {R"({"do": "await_termination", "timeout_ms": 3600000)",
           "in await_termination (steps[1])"},
          {R"({"do": "shutdown_now"}, {"do": "get", "task": "A")",
           "for the future of A (steps[2])"}}) {
      EXPECT_THAT(run(held + steps + ending, subject),
                  Exits(2, std::string("stuck: main waits ") + words +
                               "; worker-1 waits for gate go in task A"))
          << subject;
    }
  }
}

TEST_F(Runner, AHookCannotUseAPoolThatIsStillBeingMade) {
  EXPECT_THAT(run(R"("pool": {}, "hooks": [{"on": "new_thread", "steps": [{"do": "shutdown"}]}],
                     "steps": [{"do": "execute", "task": "A", "as": "x"}])",
                  "--subject 'poolprobe-varied prestarted'"),
              Exits(2, "while its constructor is still running"));
}

TEST_F(Runner, AStdFutureUsesThePoolsOwnCancel) {
  EXPECT_THAT(
      run(R"("pool": {}, "tasks": {"A": [{"do": "await", "gate": "go"}]}, "steps": [
      {"do": "submit", "task": "A"}, {"do": "submit", "task": "B"},
      {"do": "cancel", "task": "A", "as": "running"}, {"do": "cancel", "task": "B", "as": "queued"},
      {"do": "open", "gate": "go"}, {"do": "observe", "of": ["futures"], "as": "end"}])",
          "--subject 'odd-pools polling'"),
      Exits(0, R"("running": false)", R"("queued": true)", R"({"A":"done","B":"cancelled"})"));
}
}  // namespace
}  // namespace poolprobe
