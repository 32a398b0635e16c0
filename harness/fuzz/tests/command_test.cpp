#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

using Fuzz = Workspace;

TEST_F(Fuzz, CatchesAWrongPoolAndShrinksItToAFixtureThatFailsIt) {
  SKIP_WITHOUT_JDK_17();
  // The real executor, but discard-oldest drops the newest.
  write_script("wrong", R"(sed 's/"discard_oldest"/"discard"/g' "$1" > "$1.wrong"
exec poolprobe-juc "$1.wrong")");
  ASSERT_THAT(shell("poolprobe fuzz --seed 1 --count 2000 -j1 --subject ./wrong --out found"),
              Exits(1, "DIFFERS scenario", "fixture  found/fuzz/seed_1_", "1 differed"));
  const Scenario fixture = load_scenario(*std::filesystem::directory_iterator(path("found/fuzz")));
  EXPECT_LE(fixture.plain["steps"].size(), 6U) << fixture_text(fixture);

  const std::string trees = " --scenarios found --expected captured";
  EXPECT_THAT(shell("poolprobe capture" + trees + " && poolprobe check" + trees), Exits(0));
  EXPECT_THAT(shell("poolprobe check --subject ./wrong" + trees), Exits(1, "1 failed"));
}

TEST_F(Fuzz, ACrashIsAFindingAndComparingNothingIsNoPass) {
  SKIP_WITHOUT_JDK_17();
  write_script("crashes", "kill -SEGV $$");
  EXPECT_THAT(shell("poolprobe fuzz --count 1 --subject 'exec ./crashes'"), Exits(1, "SIGSEGV"));
  write_script("declines", echoing(R"({"unsupported": "everything"})"));
  EXPECT_THAT(shell("poolprobe fuzz --count 3 --subject ./declines"),
              Exits(2, "3 unsupported: everything", "nothing was compared"));
}

TEST_F(Fuzz, AScenarioDoesNotDependOnThoseBeforeIt) {
  const std::string third = shell("poolprobe fuzz --seed 10 --first 3 --count 1 --print").out;
  EXPECT_THAT(third, HasSubstr("Scenario 3 of seed 10"));
  EXPECT_THAT(shell("poolprobe fuzz --seed 010 --count 3 --print").out, EndsWith(third));
}

TEST_F(Fuzz, RefusesBadNumbers) {
  for (const std::string option :
       {"--count 0", "--count=-1", "--seed 1.5", "--first 99999999999999999999"}) {
    EXPECT_THAT(shell("poolprobe fuzz " + option), Exits(2, "must be a whole number")) << option;
  }
}

TEST_F(Workspace, JucAgreesWithTheJdkOnASeededSample) {
  SKIP_WITHOUT_JDK_17();
  EXPECT_THAT(shell("poolprobe fuzz --seed 1 --count 500"), Exits(0, "0 differed"));
}

}  // namespace
}  // namespace poolprobe
