// run, list and the small commands.
#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

class Commands : public Workspace {
 protected:
  Output run(const std::string& script, const std::string& arguments = "") const {
    write_script("subject", script);
    return shell("poolprobe run scenarios/pool/runs.json --subject 'X=1 ./subject' " + arguments);
  }
};

TEST_F(Commands, RunPrintsOneJsonObject) {
  const Output output = run("echo noise >&2; " + observing(kObserved));
  EXPECT_THAT(output, Exits(0));
  EXPECT_EQ(Json::parse(output.out), Json({{"observations", Json::parse(kObserved)}}));
  EXPECT_EQ(output.err, "noise\n");
}

TEST_F(Commands, RunTellsAMistakeFromACrash) {
  EXPECT_THAT(run(echoing(R"({"error":"no future B"})")), Exits(2, "runs.json: no future B"));
  EXPECT_THAT(run(echoing(R"({"unsupported":"no getters"})")), Exits(2, "unsupported: no getters"));
  EXPECT_THAT(run("kill -ABRT $$"), Exits(1, "SIGABRT"));
  write("scenarios/pool/runs.json", scenario_with("execute", "shutdownNow"));
  EXPECT_THAT(run("true"), Exits(2, "\nscenarios/pool/runs.json:2:", "shutdown_now"));
}

TEST_F(Commands, RunPrintsATimeline) {
  EXPECT_THAT(
      run(observing(kObserved, R"(,"trace":[{"threads":["w-1","w-2"],"queue":["B"],
                      "outcomes":{"A":"running"},"ran_on":{"A":"w-1"}},
                      {"threads":[],"outcomes":{"A":{"threw":"Oops"}}}])"),
          "--trace"),
      Exits(0,
            "#  step       threads      queue  tasks         recorded\n"
            "0  execute A  w-1: A, w-2  B      A running     ok\n"
            "1  observe    -            ?      A threw Oops  pool_size=1, started=[\"A\"]\n"));
}

TEST_F(Commands, ListPrintsIdsAndTitlesAndEscapesMarkdown) {
  add("pool/a_b", scenario_with("A task runs", "<b>|*x*"));
  EXPECT_EQ(shell("poolprobe list --scenarios scenarios").out,
            "pool/a_b   <b>|*x*\npool/runs  A task runs\n");
  EXPECT_THAT(shell("poolprobe list --scenarios scenarios --markdown"),
              Exits(0, "## pool\n", R"(| pool/a_b | \<b\>\|\*x\* | contract |)"));
  write("scenarios/pool/bad.json", "{");
  EXPECT_THAT(shell("poolprobe list --scenarios scenarios"), Exits(2, "bad.json:1:"));
}

TEST_F(Commands, PrintTheLanguageHelpAndVersion) {
  EXPECT_TRUE(shell("poolprobe schema").out == schema_text());
  EXPECT_TRUE(shell("poolprobe reference").out == reference_page());
  EXPECT_THAT(shell("poolprobe --version"), Exits(0, "poolprobe " POOLPROBE_VERSION "\n"));
  for (const std::string command : {"", "check", "run", "capture", "list"}) {
    EXPECT_THAT(shell("poolprobe " + command + " --help"),
                Exits(0, "Examples:\n  poolprobe " + command));
  }
  EXPECT_THAT(shell("poolprobe"), Exits(2, "Usage"));
  EXPECT_THAT(shell("poolprobe chekc"), Exits(2, "chekc"));
}

TEST_F(Commands, AFullDiskIsAnError) {
  EXPECT_THAT(shell("poolprobe schema >/dev/full"), Exits(2, "cannot write to stdout"));
}

}  // namespace
}  // namespace poolprobe
