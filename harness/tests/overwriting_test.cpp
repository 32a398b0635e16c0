// No command writes over what it reads, or over a file that is not its own.
#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

using Overwriting = Workspace;

TEST_F(Overwriting, NoReportReplacesAnInputOrAnotherReport) {
  const std::string list = R"({"format": 1, "known_failures": {}})";
  write("known.json", list);
  add("other/unchosen");
  ASSERT_THAT(shell("ln -s scenarios/pool/runs.json link.json && ln -s expected linked"), Exits(0));
  const std::string expected = text_of("expected/pool/runs.json");
  for (const std::string option : {"--json ", "--junit ", "--html "}) {
    for (const char* file : {"scenarios/other/unchosen.json", "link.json", "linked/pool/runs.json",
                             "known.json", "subject"}) {
      EXPECT_THAT(check(observing(kObserved), "pool --known-failures known.json " + option + file),
                  Exits(2, "would overwrite"))
          << option << file;
    }
  }
  EXPECT_THAT(check(observing(kObserved), "--json new --html ./new"),
              Exits(2, "also written by --json"));
  EXPECT_THAT(check(observing(kObserved), "--write-known-failures known.json --json known.json"),
              Exits(2, "would overwrite"));
  EXPECT_EQ(text_of("scenarios/pool/runs.json"), kScenario);
  EXPECT_EQ(text_of("expected/pool/runs.json"), expected);
  EXPECT_EQ(text_of("known.json"), list);
}

TEST_F(Overwriting, AReportToStdoutAddsToTheLogThatItIsRedirectedTo) {
  write("log", "earlier\n");
  EXPECT_THAT(check(observing(kObserved), "--json /dev/stdout >>log"), Exits(0));
  EXPECT_THAT(text_of("log"),
              AllOf(HasSubstr("earlier\n"), HasSubstr("1 passed"), HasSubstr("\"exit_status\"")));
}

TEST_F(Overwriting, ResultsLeaveOtherPeoplesFilesAlone) {
  write("java/pool/runs.json", "mine");
  EXPECT_THAT(check(observing(kObserved), "--results ."),
              Exits(2, "did not write ./java/pool/runs.json"));
  EXPECT_EQ(text_of("java/pool/runs.json"), "mine");
}

TEST_F(Overwriting, CaptureNeverReachesAScenario) {
  EXPECT_THAT(shell("poolprobe capture --scenarios scenarios --expected ./scenarios/"),
              Exits(2, "a folder of its own"));
  for (const char* link :
       {"ln -s ../scenarios/pool expected/pool",
        "mkdir expected/pool && ln -s ../../scenarios/pool/runs.json expected/pool"}) {
    EXPECT_THAT(
        shell(std::string("rm -r expected/pool && ") + link + " && " + on_folders("capture")),
        Exits(2, "which is the scenario pool/runs"));
  }
  EXPECT_EQ(text_of("scenarios/pool/runs.json"), kScenario);
}

TEST_F(Overwriting, ASubjectIsFoundHoweverTheShellWouldFindIt) {
  write("bin/mine", "exit 1");
  ASSERT_THAT(shell("chmod +x bin/mine"), Exits(0));
  for (const std::string subject : {"sh $PWD/bin/mine", "sh bin/mine;", "true&&bin/m*", "mine"}) {
    EXPECT_THAT(shell("PATH=$PATH:$PWD/bin " + on_folders("check") + " --subject '" + subject +
                      "' --json bin/mine"),
                Exits(2, "part of the subject"))
        << subject;
  }
}

TEST_F(Overwriting, ResultsReplaceNeitherAnInputNorAReport) {
  EXPECT_THAT(check(observing(kObserved), "--results new --json new/ours/pool/runs.json"),
              Exits(2, "also written by --json"));
  ASSERT_THAT(shell("mkdir old && ln -s ../scenarios/pool/runs.json old/.poolprobe-results"),
              Exits(0));
  EXPECT_THAT(check(observing(kObserved), "--results old"), Exits(2, "the scenario pool/runs"));
}
}  // namespace
}  // namespace poolprobe
