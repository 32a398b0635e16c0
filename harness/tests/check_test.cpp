// That check passes a right subject, and fails everything else with a message that says why.
#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

using Check = Workspace;

TEST_F(Check, PassesASubjectThatAgrees) {
  const Output output = check(observing(kObserved, R"(,"runtime":7,"other":[])"));
  EXPECT_THAT(output, Exits(0));
  EXPECT_THAT(output.out, EndsWith("\n1 passed, 0 failed\n"));
  EXPECT_THAT(output.out, Not(HasSubstr("\033")));
  EXPECT_EQ(output.err, "");
}

TEST_F(Check, ShowsAChangedValueWithItsStepAndACommandThatRerunsIt) {
  add("pool/runs_too");
  const Output output = check(observing(kOneWorkerTooMany), "--json report.json");
  EXPECT_THAT(output, Exits(1, "FAIL pool/runs: A task runs\n", "differs  after.pool_size\n",
                            "step     steps[1], line 3", "java     1\n  ours     2\n"));
  EXPECT_THAT(output.out, EndsWith("\n0 passed, 2 failed\n"));
  const std::string rerun = load_json(path("report.json"))["results"][0]["rerun"];
  EXPECT_THAT(output.out, HasSubstr("rerun    " + rerun + "\n"));
  EXPECT_THAT(shell(rerun), Exits(1, "FAIL pool/runs:", "0 passed, 1 failed"));
}

TEST_F(Check, FailsOnAMissingObservationAndReportsInTheOrderOfSteps) {
  EXPECT_THAT(check(observing("{}")), Exits(1, "differs  zeroth", "ours     (not recorded)"));
}

TEST_F(Check, FailsOnAnExtraObservation) {
  Json observed = Json::parse(kObserved);
  observed["extra"] = nullptr;
  EXPECT_THAT(check(observing(observed.dump())),
              Exits(1, "differs  extra", "java     (not recorded)"));
}

TEST_F(Check, FailsOnAnErrorAnswer) {
  EXPECT_THAT(check(echoing(R"({"error":"stuck: main waits"})")), Exits(1, "stuck: main waits"));
}

TEST_F(Check, NeverPassesAStaleFile) {
  write("scenarios/pool/runs.json", scenario_with("{}", R"({"core": 2})"));
  EXPECT_THAT(check(observing(kObserved)),
              Exits(2, "is stale", on_folders("capture") + "pool/runs", "0 passed, 1 failed"));
}

TEST_F(Check, NeverPassesAMissingOrDamagedFile) {
  const auto check_with = [this](const char* expected) {
    write("expected/pool/runs.json", expected);
    return check(observing(kObserved));
  };
  EXPECT_THAT(check_with("{"), Exits(2, "expected/pool/runs.json:1:", "poolprobe capture"));
  EXPECT_THAT(check_with("[]"), Exits(2, "must be an object"));
  EXPECT_THAT(check_with(R"({"format": 1})"), Exits(2, "is damaged"));
  EXPECT_THAT(check_with(R"({"format": 2})"), Exits(2, "has format 2"));
  std::filesystem::remove_all(path("expected"));
  EXPECT_THAT(check(observing(kObserved)), Exits(2, "is missing; run `poolprobe capture"));
}

TEST_F(Check, ReadsAnExpectedFileWithAByteOrderMarkAndCrlf) {
  std::string saved = "\xEF\xBB\xBF";
  for (const auto& line : split_lines(text_of("expected/pool/runs.json"))) saved += line + "\r\n";
  write("expected/pool/runs.json", saved);
  EXPECT_THAT(check(observing(kObserved)), Exits(0));
}

TEST_F(Check, NeverPassesAnOrphanedFile) {
  write("expected/pool/gone.json", text_of("expected/pool/runs.json"));
  EXPECT_THAT(check(observing(kObserved)),
              Exits(2, "is orphaned", "rm -- expected/pool/gone.json", "1 passed, 1 failed"));
  EXPECT_THAT(check(observing(kObserved), "pool/runs"), Exits(0));
}

TEST_F(Check, NeverPassesAnEmptyRun) {
  EXPECT_THAT(check(observing(kObserved), "pool typo"),
              Exits(2, "no scenario matches 'typo'", "poolprobe list"));
  EXPECT_THAT(check(observing(kObserved), "''"), Exits(2, "no scenario matches ''"));
  EXPECT_THAT(check(observing(kObserved), "--basis implementation"), Exits(2, "has basis"));
  std::filesystem::remove(path("scenarios/pool/runs.json"));
  std::filesystem::remove(path("expected/pool/runs.json"));
  EXPECT_THAT(check(observing(kObserved)), Exits(2, "no scenarios"));
}

TEST_F(Check, ReportsEveryUnusableScenarioAndRunsTheRest) {
  write("scenarios/pool/typo.json", scenario_with("execute", "exceute"));
  write("scenarios/loose.json", kScenario);
  write("scenarios/pool/race.json", R"({"title": "Two stops", "pool": {}, "steps": [{"do": "race",
      "branches": [[{"do": "shutdown", "as": "one"}], [{"do": "shutdown"}]]}]})");
  EXPECT_THAT(check(observing(kObserved)),
              Exits(2, "scenarios/pool/typo.json:2:", "belongs in a topic's folder",
                    "poolprobe explore", "1 passed, 3 failed"));
}

TEST_F(Check, SelectsByIdTopicGlobPartAndBasis) {
  add("pool/runs_too", scenario_with("\"pool\"", R"("basis": "implementation", "pool")"));
  add("pools/other");
  const std::string agrees = observing(kObserved);
  EXPECT_THAT(check(agrees, "pool/runs"), Exits(0, "\n1 passed"));
  EXPECT_THAT(check(agrees, "pool"), Exits(0, "\n2 passed"));
  EXPECT_THAT(check(agrees, "'*/o*' pools"), Exits(0, "\n1 passed"));
  EXPECT_THAT(check(agrees, "runs"), Exits(0, "\n2 passed"));
  EXPECT_THAT(check(agrees, "--basis contract"), Exits(0, "\n2 passed"));
  EXPECT_THAT(check(agrees), Exits(0,
                                   "topic  contract  implementation\n"
                                   "pool   1/1       1/1\n"
                                   "pools  1/1       -\n"
                                   "total  2/2       1/1\n"));
}

TEST_F(Check, RerunsOnlyAVoidRunAndCountsIt) {
  const std::string log_run = "echo >>runs\n";
  const std::string be_void = echoing(R"({"void":"late"})");
  EXPECT_THAT(check(log_run + "if [ $(wc -l <runs) -le 9 ]; then " + be_void + "; else " +
                    observing(kObserved) + "; fi"),
              Exits(0, "9 void runs"));
  write("runs", "");
  EXPECT_THAT(check(log_run + be_void), Exits(1, "too busy", "10 void runs"));
  EXPECT_EQ(text_of("runs").size(), 10);
  write("runs", "");
  EXPECT_THAT(check(log_run + observing(kOneWorkerTooMany)), Exits(1));
  EXPECT_EQ(text_of("runs").size(), 1);
}

TEST_F(Check, FailFastStartsNothingAfterAFailure) {
  add("pool/second");
  EXPECT_THAT(check(observing(kOneWorkerTooMany), "--fail-fast --jobs 1"),
              Exits(1, "1 not run", "0 passed, 1 failed"));
}

TEST_F(Check, AMissingFieldMakesAPartialButHidesNothingElse) {
  const std::string lacks = R"(,"missing":["pool_size","queue"])";
  EXPECT_THAT(check(observing(R"({"zeroth":"ok","after":{"started":["A"]}})", lacks)),
              Exits(2, "1 partial  the subject lacks pool_size\n", "Nothing passed"));
  EXPECT_THAT(check(observing(R"({"zeroth":"ok","after":{"started":[]}})", lacks)),
              Exits(1, "differs  after.started"));
  EXPECT_THAT(check(observing(kObserved, R"(,"missing":["queue"])")), Exits(0, "1 passed"));
}

TEST_F(Check, ARunThatComparesNothingIsNoSuccess) {
  EXPECT_THAT(check(echoing(R"({"unsupported":"no futures"})")),
              Exits(2, "1 unsupported  no futures", "Nothing was compared", "0 passed, 0 failed"));
  const std::string only_looks = scenario_with(R"(, "as": "zeroth")", "");
  write("scenarios/pool/runs.json", only_looks);
  save_expected(path("expected/pool/runs.json"),
                {parse_scenario(only_looks, "").hash, "mock",
                 Json::parse(R"({"after":{"pool_size":1,"started":["A"]}})")});
  EXPECT_THAT(check(observing(R"({"after":{}})", R"(,"missing":["pool_size","started"])")),
              Exits(2, "1 unsupported"));
}

TEST_F(Check, HandsTheSubjectPlainJsonAndAsksForATraceOnlyForThePage) {
  const std::string copies = "cp \"$1\" given.json\n" + observing(kObserved);
  EXPECT_THAT(check(copies), Exits(0));
  EXPECT_EQ(load_json(path("given.json")), parse_scenario(kScenario, "").plain);
  EXPECT_THAT(check(copies, "--html report.html"), Exits(0));
  EXPECT_EQ(load_json(path("given.json"))["options"], Json({{"trace", true}}));
}

TEST_F(Check, RefusesBadOptions) {
  for (const char* arguments : {"--subject ''", "--subject ' '", "--timeout 0", "--timeout nan",
                                "--jobs 0", "--basis Contract", "--subject x --jdk",
                                "--java-home x", "--jdk --java-home absent", "--unknown"}) {
    EXPECT_THAT(shell(on_folders("check") + arguments), Exits(2)) << arguments;
  }
  EXPECT_THAT(shell(on_folders("check") + "--subject ./absent"), Exits(2, "cannot start"));
  EXPECT_THAT(shell("poolprobe check --scenarios scenarios"), Exits(2, "needs --expected"));
  EXPECT_THAT(shell("poolprobe check --scenarios absent"), Exits(2, "is not a folder"));
}

TEST_F(Check, UsesColourAndProgressOnATerminal) {
  write_script("subject", observing(kObserved));
  EXPECT_THAT(shell("env -u NO_COLOR TERM=xterm script -qec '" + on_folders("check") +
                    "--subject ./subject' /dev/null"),
              Exits(0, "checking 1/1", "\033[32m1 passed, 0 failed"));
}

TEST_F(Check, AFieldThatIsCalledMissingIsComparedIfItIsThere) {
  const std::string lacks_all = R"(,"missing":["pool_size","started"])";
  EXPECT_THAT(check(observing(kOneWorkerTooMany, lacks_all)), Exits(1, "differs  after.pool_size"));
  EXPECT_THAT(check(observing(R"({"zeroth":"ok","after":{}})", lacks_all)),
              Exits(2, "Nothing passed"));
}

TEST_F(Check, ResultsDifferExactlyWhenAnswersDo) {
  const auto diff_after = [this](const std::string& subject, const std::string& arguments = "") {
    check(subject, "--results out " + arguments);
    return shell("diff -r out/java out/ours");
  };
  add("other/second");
  EXPECT_THAT(diff_after(observing(kOneWorkerTooMany)),
              Exits(1, "<     \"pool_size\": 1,\n---\n>     \"pool_size\": 2,"));
  EXPECT_THAT(
      diff_after(observing(R"({"after":{"started":["A"],"pool_size":1.0},"zeroth":"ok"})"), "pool"),
      Exits(0));
  EXPECT_FALSE(exists("out/ours/other"));
  EXPECT_EQ(load_json(path("out/ours/pool/runs.json")), Json::parse(kObserved));
  EXPECT_THAT(diff_after("exit 3"), Exits(1, "Only in out/java"));
  write("expected/pool/runs.json", "{");
  EXPECT_THAT(diff_after(observing(kObserved)), Exits(1, "Only in out/java"));
}

}  // namespace
}  // namespace poolprobe
