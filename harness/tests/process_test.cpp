// Probes that misbehave, and the harness's own end by a signal.
#include <csignal>
#include <fstream>
#include <thread>

#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

bool eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 6000 && !holds(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return holds();
}

// A zombie counts as ended: a container may have no init that reaps orphans.
bool has_ended(const std::string& pid) {
  std::string stat;
  std::getline(std::ifstream("/proc/" + pid + "/stat"), stat);
  return stat.empty() || stat.find(") Z ") != std::string::npos;
}

class Probe : public Workspace {
 protected:
  // Writes its own process id and its child's, then hangs, deaf to polite signals.
  static constexpr const char* kHangsWithAChild =
      "trap '' INT TERM HUP; sleep 600 & printf '%s\\n' $$ $! >draft; mv draft pids; wait";

  void expect_no_survivor() const {
    for (const std::string& pid : split_lines(text_of("pids"))) {
      EXPECT_TRUE(eventually([&pid] { return has_ended(pid); })) << pid;
    }
    EXPECT_TRUE(std::filesystem::is_empty(path("tmp")));
  }
};

TEST_F(Probe, ACrashFailsItsScenarioWithSignalAndStderrAndTheRunGoesOn) {
  add("pool/crashes", scenario_with("{}", R"({"name": "doomed"})"));
  EXPECT_THAT(check("if grep -q doomed \"$1\"; then echo last words >&2; kill -SEGV $$; fi\n" +
                    observing(kObserved)),
              Exits(1, "FAIL pool/crashes", "SIGSEGV", "last words", "1 passed, 1 failed"));
}

TEST_F(Probe, AnExitStatusIsNotASignal) {
  EXPECT_EQ(shell("exit 11").failure, "exited with status 11");
  EXPECT_EQ(shell("kill -SEGV $$").failure, "was killed by SIGSEGV");
}

TEST_F(Probe, ARightAnswerDoesNotExcuseAFailingExit) {
  EXPECT_THAT(check(observing(kObserved) + "; exit 66"), Exits(1, "exited with status 66"));
}

TEST_F(Probe, AHangEndsAtTheTimeLimitWithItsDescendants) {
  EXPECT_THAT(check(kHangsWithAChild, "--timeout 2"), Exits(1, "no answer within 2 s"));
  expect_no_survivor();
}

TEST_F(Probe, AChildThatHoldsThePipesOpenDelaysNothing) {
  EXPECT_THAT(check("sleep 600 & echo $! >pids; " + observing(kObserved)), Exits(0));
  expect_no_survivor();
}

TEST_F(Probe, EndlessOutputEndsAtTheCap) {
  for (const char* flood : {"yes", "yes >&2"}) {
    const Output output = check(flood);
    EXPECT_THAT(output, Exits(1, "more than the limit of 16 MiB"));
    EXPECT_LT(output.out.size(), 100'000);
  }
}

TEST_F(Probe, GarbageIsAFailureThatNamesTheFault) {
  const std::string agrees = observing(kObserved);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"true", "printed nothing"},
      {"echo hello", "): hello"},
      {"echo '[]'", "is not one JSON object"},
      {agrees + ";" + agrees, "is not one JSON object"},
      {agrees + "; printf '\\0junk'", "is not one JSON object"},
      {"echo '{}'", "exactly one of"},
      {observing(kObserved, R"(,"error":"both")"), "exactly one of"},
      {observing("3"), "an object as \"observations\""},
      {echoing(R"({"void":3})"), "a string as \"void\""},
      {observing(kObserved, R"(,"missing":"queue")"), "field names as \"missing\""},
      {observing(kObserved, R"(,"trace":[1])"), "objects as \"trace\""},
      {observing("{\"deep\":" + std::string(200'000, '[') + std::string(200'000, ']') + "}"),
       "nested deeper than the limit of 64"},
      {observing(kOneWorkerTooMany, std::string(",\"observations\":") + kObserved),
       "duplicate key \"observations\""},
      {observing(R"({"zeroth":"no","zeroth":"ok","after":{"pool_size":1,"started":["A"]}})"),
       "duplicate key \"zeroth\""}};
  for (const auto& [script, message] : cases) EXPECT_THAT(check(script), Exits(1, message));
}

TEST_F(Probe, ASignalToTheHarnessLeavesNoChildAndNoScratchFile) {
  write_script("subject", kHangsWithAChild);
  for (const auto& [signal, name] : {std::pair(SIGINT, "SIGINT"), std::pair(SIGTERM, "SIGTERM")}) {
    std::filesystem::remove(path("pids"));
    Process harness(in_workspace("exec " + on_folders("check") + "--subject ./subject"));
    ASSERT_TRUE(eventually([this] { return exists("pids"); }));
    kill(harness.id(), signal);
    const Output output = harness.finish(Seconds(60));
    EXPECT_EQ(output.failure, std::string("was killed by ") + name);
    EXPECT_EQ(output.out, "");
    expect_no_survivor();
  }
}

TEST_F(Probe, StartsWithNoBlockedSignal) {
  EXPECT_THAT(check("grep SigBlk /proc/self/status"), Exits(1, "SigBlk:\t0000000000000000"));
}

TEST_F(Probe, AServerIsReusedUntilItRetiresOrBreaks) {
  // Each server answers two greetings and two scenarios; the first then retires, the second hangs.
  write_script("server", "echo >>starts; for _ in 1 2; do read -r _; " + observing("{}") +
                             "; done; read -r _; " + observing(kObserved) + "; read -r _\n" +
                             "[ $(wc -l <starts) = 2 ] && sleep 600\n" +
                             observing(kObserved, R"(,"retire":true)"));
  ServerSubject server(in_workspace("exec ./server"));
  const Scenario scenario = parse_scenario(kScenario, "");
  for (int run = 0; run < 3; ++run) EXPECT_TRUE(server.run(scenario, {}).observed());
  EXPECT_THAT(server.run(scenario, {.time_limit = Seconds(0.1)}).reason, HasSubstr("timed out"));
  EXPECT_TRUE(server.run(scenario, {}).observed());
  EXPECT_EQ(text_of("starts").size(), 3);
}

TEST_F(Probe, AnExchangeLargerThanAPipeDoesNotDeadlock) {
  const std::string line(1 << 20, 'x');
  EXPECT_TRUE(Process({"/bin/cat"}).exchange(line, Seconds(60)).out == line + "\n");
}

}  // namespace
}  // namespace poolprobe
