// What capture writes and refuses, on a mock JDK that can misbehave, and once on the real one.
#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

class Capture : public Workspace {
 protected:
  static constexpr const char* kFile = "expected/pool/runs.json";

  // `answer` is shell text for each run, which sees the run's number as $run.
  Output capture(const std::string& answer, const std::string& arguments = "", int java = 17) {
    write_script(
        "jdk/bin/javac",
        R"(echo >>compiles; for last; do :; done; mkdir -p "$last/poolprobe"; touch "$last/poolprobe/Main.class")");
    write_script(
        "jdk/bin/java",
        "run=0; while read -r request; do case $request in\n"
        "*jitter*) run=$((run + 1)); printf '%s\\n' \"$request\" >>requests; " +
            answer + ";;\n*) " +
            observing("{}", R"(,"runtime":"Mock","java_feature":)" + std::to_string(java)) +
            ";;\nesac; done");
    return shell(on_folders("capture") + "--java-home jdk " + arguments);
  }

  static std::string on_run(int run, const std::string& then, const std::string& otherwise) {
    return "if [ $run = " + std::to_string(run) + " ]; then " + then + "; else " + otherwise +
           "; fi";
  }
};

TEST_F(Capture, WritesAFileThatCheckAcceptsAfterTenRunsWithDifferentJitter) {
  std::filesystem::remove_all(path("expected"));
  EXPECT_THAT(capture(observing(kObserved)), Exits(0, std::string("wrote ") + kFile));
  EXPECT_EQ(load_json(path(kFile))["runtime"], "Mock");
  EXPECT_THAT(check(observing(kObserved)), Exits(0));
  std::set<Json> seeds;
  for (const auto& line : split_lines(text_of("requests"))) {
    seeds.insert(Json::parse(line)["options"]["jitter"]);
  }
  EXPECT_EQ(seeds.size(), 10);
}

TEST_F(Capture, LeavesACurrentFileAloneAndCompilesOnce) {
  const std::string before = text_of(kFile);
  EXPECT_THAT(capture(observing(kObserved)), Exits(0, "0 files written"));
  EXPECT_THAT(capture(observing(kObserved), "--verify"), Exits(0, "1 passed"));
  EXPECT_EQ(text_of(kFile), before);
  EXPECT_EQ(text_of("compiles").size(), 1);
}

TEST_F(Capture, RefusalsChangeNothing) {
  const std::string before = text_of(kFile);
  const std::string differs = observing(kOneWorkerTooMany);
  EXPECT_THAT(capture(on_run(12, observing(kObserved), differs), "--runs 12"),
              Exits(1, "disagree on after.pool_size (steps[1])", "run 1: 2", "run 12: 1"));
  EXPECT_THAT(capture(differs, "", 21), Exits(2, "JDK 17 only", "Java 21"));
  EXPECT_THAT(capture(differs, "--runs 9"), Exits(2, "--runs"));
  EXPECT_THAT(capture(observing(kOneWorkerTooMany, R"(,"deliberate":"equal priorities")")),
              Exits(2, "deliberate difference: equal priorities"));
  EXPECT_THAT(capture(on_run(3, echoing(R"({"error":"stuck"})"), differs)), Exits(2, "stuck"));
  EXPECT_THAT(capture(on_run(3, "kill -ABRT $$", differs)), Exits(1, "SIGABRT"));
  EXPECT_THAT(capture(differs, "--verify"), Exits(1, "differs  after.pool_size"));
  EXPECT_EQ(text_of(kFile), before);
}

TEST_F(Capture, VerifyFailsOnAMissingFileAndWritesNothing) {
  std::filesystem::remove_all(path("expected"));
  EXPECT_THAT(capture(observing(kObserved), "--verify"), Exits(1, "is missing"));
  EXPECT_FALSE(exists("expected"));
}

TEST_F(Capture, ReportsAnOrphanAndKeepsIt) {
  write("expected/pool/gone.json", "{}");
  EXPECT_THAT(capture(observing(kObserved)), Exits(2, "is orphaned"));
  EXPECT_TRUE(exists("expected/pool/gone.json"));
}

TEST_F(Capture, KeepsOnlyTheTraceFieldsOnWhichAllRunsAgree) {
  std::filesystem::remove_all(path("expected"));
  EXPECT_THAT(capture(on_run(5, observing(kObserved, R"(,"trace":[{"queue":[],"threads":["b"]}])"),
                             observing(kObserved, R"(,"trace":[{"queue":[],"threads":["a"]}])"))),
              Exits(0));
  EXPECT_EQ(load_json(path(kFile))["trace"], Json::parse(R"([{"queue":[]}])"));
}

TEST_F(Capture, TheRealJdkIsFoundAndTwoRunsShareOneCache) {
  SKIP_WITHOUT_JDK_17();
  std::filesystem::remove_all(path("expected"));
  EXPECT_THAT(shell("{ poolprobe run --jdk scenarios/pool/runs.json & } && " +
                    on_folders("capture") + "&& wait $! && ls cache/poolprobe >cached"),
              Exits(0, "1 file written", "\"zeroth\": \"ok\""));
  EXPECT_EQ(split_lines(text_of("cached")).size(), 1);
  EXPECT_EQ(load_json(path(kFile))["observations"], Json::parse(kObserved));
  EXPECT_THAT(shell(on_folders("check") + "--jdk"), Exits(0, "build 17", "1 passed"));
}

TEST_F(Capture, ReplacesNothingButAnExpectedFile) {
  const std::string cut_short = text_of(kFile).substr(0, 70);
  for (const char* precious :
       {kScenario, "my notes", R"({"format": 9, "scenario_hash": "later"})"}) {
    write("precious", precious);
    ASSERT_THAT(shell(std::string("ln -sf ../../precious ") + kFile), Exits(0));
    EXPECT_THAT(capture(observing(kObserved)), Exits(2, "is not an expected file"));
    EXPECT_EQ(text_of("precious"), precious);
  }
  write(kFile, cut_short);
  EXPECT_THAT(capture(observing(kObserved)), Exits(0, "1 file written"));
}

}  // namespace
}  // namespace poolprobe
