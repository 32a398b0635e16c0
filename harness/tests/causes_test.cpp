// Causes of failures, what a pool lacks by design, and the rest of the subject protocol.
#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

class CausesOfFailure : public Workspace {
 protected:
  // Checks juc with these variations, as if it were somebody's pool.
  Output check_varied(const std::string& names, const std::string& arguments) const {
    return shell("poolprobe check --subject 'poolprobe-varied " + names + "' " + arguments);
  }
};

TEST_F(CausesOfFailure, OpenEveryReport) {
  // Not shutdown/right_after_execute, in which a shutdown that drops the queue races with a worker.
  const Output output = check_varied("shutdown_stops,reuses_idle",
                                     "admission 'shutdown/[!r]*' --json r.json --html r.html");
  EXPECT_THAT(output.out, testing::StartsWith("2 causes explain"));
  EXPECT_THAT(output,
              Exits(1, "as shutdown_now does: ", "cause    the pool gives a task to an idle"));
  EXPECT_THAT(text_of("r.html"), HasSubstr("<li>drops its queue"));
  const Json report = Json::parse(text_of("r.json"));
  ASSERT_EQ(report["causes"].size(), 2U);
  EXPECT_EQ(report["causes"][0]["name"], "shutdown_stops");
  EXPECT_EQ(report["causes"][1]["name"], "reuses_idle");
  EXPECT_EQ(report["unexplained"], Json::array());
}

TEST_F(CausesOfFailure, EachVariationShowsInTheCorpus) {
  const Json list = Json::parse(shell("poolprobe-varied").out);
  ASSERT_FALSE(list.empty());
  for (const Json& variation : list) {
    EXPECT_THAT(check_varied(variation["name"],
                             "admission wake_order exceptions interrupts futures/cancel shutdown/ "
                             "patterns/future_lost --fail-fast"),
                Exits(1, "FAIL "))
        << variation;
  }
}

TEST_F(CausesOfFailure, NoneIsClaimedWithoutTheVeryObservations) {
  EXPECT_THAT(check(observing(kOneWorkerTooMany), "--json r.json"),
              AllOf(Exits(1), Not(Exits(1, "cause"))));
  EXPECT_EQ(Json::parse(text_of("r.json"))["unexplained"], Json::array({"pool/runs"}));
}

TEST_F(CausesOfFailure, BeingStuckAlikeIsNoEvidenceInARunOfAFewScenarios) {
  EXPECT_THAT(check_varied("shutdown_waits", "shutdown/drains_in_order"),
              AllOf(Exits(1, "stuck"), Not(Exits(1, "cause"))));
}

TEST_F(CausesOfFailure, ALackByDesignExcusesOnlyWhatNeedsIt) {
  write_script("subject", R"(poolprobe-varied never_interrupts,reuses_idle "$1" |
                             sed 's/^{/{"lacks":["interruption"],/')");
  const std::string command = "poolprobe check --subject ./subject ";
  EXPECT_THAT(shell(command + "futures/cancel_interrupts shutdown/graceful"),
              Exits(0, "by design, the pool has no interruption"));
  EXPECT_THAT(shell(command + "admission/new_thread_despite_idle"), Exits(1));
  EXPECT_THAT(check(observing(kObserved, R"(,"lacks":["luck"])")),
              Exits(2, "\"luck\"", "interruption"));
}

using Protocol = Workspace;

TEST_F(Protocol, AServerAnswersManyScenariosAndIsReplacedWhenItRetires) {
  add("pool/second");
  const auto serving = [](const std::string& more) {
    return "[ \"$1\" = --serve ] && echo >>starts && while read -r line; do " +
           observing(kObserved, more) + "; done";
  };
  EXPECT_THAT(check(serving(""), "--serve -j 1"), Exits(0, "2 passed"));
  EXPECT_EQ(text_of("starts"), "\n");
  EXPECT_THAT(check(serving(R"(,"retire":true)"), "--serve -j 1"), Exits(0, "2 passed"));
  EXPECT_EQ(text_of("starts"),
            "\n\n\n\n\n");  // each retired at its greeting, and again at its scenario
  EXPECT_THAT(check(observing(kObserved), "--serve"), Exits(2, "cannot keep the subject running"));
}

TEST_F(Protocol, AnUnsupportedSettingDoesNotRetireTheServer) {
  write_script("subject", "echo >>starts; exec poolprobe-example \"$@\"");
  EXPECT_THAT(
      shell("poolprobe check scheduled/ admission --subject ./subject --serve -j 1 --no-causes"),
      Exits(0, "unsupported"));
  EXPECT_LT(text_of("starts").size(), 8U);
}

TEST_F(Protocol, ALaterVersionIsRefused) {
  EXPECT_THAT(check(observing(kObserved, R"(,"protocol":1)")), Exits(0));
  EXPECT_THAT(check(observing(kObserved, R"(,"protocol":2)")), Exits(1, "protocol 2"));
}

}  // namespace
}  // namespace poolprobe
