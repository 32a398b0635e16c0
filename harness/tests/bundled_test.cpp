// The bundled corpus: its page, the documented runs, and an installed copy.
#include "harness/suite/documented.hpp"
#include "harness/suite/steps.hpp"
#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

using Bundled = Workspace;

std::string published_transcript() {
  return read_text(POOLPROBE_SOURCE_DIR "/expected/documented/transcript.txt");
}

Json observed_by_java() {
  Json observed;
  for (const std::string_view id : kDocumentedIds) {
    const std::string file = POOLPROBE_SOURCE_DIR "/expected/jdk17/" + std::string(id) + ".json";
    observed[std::string(id)] = load_json(file)["observations"];
  }
  return observed;
}

TEST_F(Bundled, TheBehaviourPageIsCurrent) {
  EXPECT_TRUE(shell("poolprobe list --markdown").out ==
              read_text(POOLPROBE_SOURCE_DIR "/docs/behaviours.md"))
      << "run: poolprobe list --markdown > docs/behaviours.md";
}

// Many pools start their core threads, and allocate their queues, at once. The runner can hold only
// those with a factory to its limit on threads, and only they can run a `new_thread` hook.
TEST_F(Bundled, NoScenarioCanMakeAPoolExhaustTheMachine) {
  constexpr int kMostThreads = 300;
  const Corpus corpus({});
  for (const Entry& entry : corpus.entries()) {
    const Json& plain = entry.scenario.plain;
    Json pools = plain["pools"];
    pools[""] = plain["pool"];
    for (const Json& pool : pools) {
      EXPECT_LE(pool.value("core", 0), kMostThreads) << entry.id;
      EXPECT_LE(pool.value("capacity", 0), 1'000'000) << entry.id;
    }
    const bool needs_a_factory = std::any_of(plain["hooks"].begin(), plain["hooks"].end(),
                                             [](auto& hook) { return hook["on"] == "new_thread"; });
    for_each_step(entry.scenario, [&](const Json& step) {
      EXPECT_TRUE(needs_a_factory || step.value("core", 0) <= kMostThreads) << entry.id;
    });
  }
}

TEST_F(Bundled, TheProbeBinariesPrintThePublishedTranscript) {
  EXPECT_EQ(shell("poolprobe transcript").out, published_transcript());
}

TEST_F(Bundled, ADocumentedScenarioRunsTwiceAgainstOneFile) {
  Json stored = load_json(POOLPROBE_SOURCE_DIR "/expected/jdk17/shutdown/now.json");
  stored["observations"]["returned"] = Json::array();
  write("expected/shutdown/now.json", stored.dump());
  EXPECT_THAT(shell("poolprobe check shutdown/now"), Exits(0, "2 passed, 0 failed"));
  EXPECT_THAT(shell("poolprobe check shutdown/now --expected expected"),
              Exits(1, "FAIL shutdown/now:", "FAIL shutdown/now@probe-shutdown:"));
}

TEST_F(Bundled, TracingChangesNoObservation) {
  EXPECT_THAT(shell("poolprobe check --html report.html --verbose"),
              Exits(0, "PASS documented/transcript"));
}

TEST_F(Bundled, AnInstalledCopyUsesItsOwnPrefixAndNeverWritesThere) {
  const std::string programs = "prefix/bin/" POOLPROBE_BIN_TO_LIBEXEC;
  const std::string data = "prefix/bin/" POOLPROBE_BIN_TO_DATA;
  ASSERT_THAT(shell("mkdir -p prefix/bin " + data + "/expected && cp -r scenarios " + data +
                    " && cp -r expected " + data + "/expected/jdk17" +
                    " && cp \"$(command -v poolprobe)\" prefix/bin"),
              Exits(0));
  EXPECT_THAT(shell("prefix/bin/poolprobe check"), Exits(2, "poolprobe-juc is missing"));
  write_script(programs + "/poolprobe-juc", observing(kObserved));
  write_script(programs + "/poolprobe-explore", R"(printf '[%s]' "$@"; exit 7)");
  EXPECT_THAT(shell("prefix/bin/poolprobe check pool"), Exits(0, "1 passed"));
  EXPECT_THAT(shell("prefix/bin/poolprobe explore 'a b' --help"), Exits(7, "[a b][--help]"));
  EXPECT_THAT(shell("prefix/bin/poolprobe capture"), Exits(2, "does not write to the installed"));
}

TEST(Transcript, FollowsFromJavasObservationsHoweverTheFileWasSaved) {
  std::string saved = "\xEF\xBB\xBF";
  for (const std::string& line : split_lines(published_transcript())) saved += line + "\r\n";
  EXPECT_EQ(transcript_result(observed_by_java(), saved).status, Status::passed);
  EXPECT_EQ(transcript_result(observed_by_java(), saved + "more").status, Status::failed);
}

TEST(Transcript, NoLineButAHeadingSurvivesWithoutObservations) {
  const std::vector<std::string> published = split_lines(published_transcript());
  const std::vector<std::string> lines = transcript_lines(Json::object());
  ASSERT_EQ(lines.size(), published.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    EXPECT_EQ(lines[i] == published[i], lines[i].starts_with("==")) << lines[i];
  }
}

TEST(Transcript, EachVerbFollowsTheObservation) {
  const std::vector<std::array<const char*, 3>> cases{
      {"/shutdown~1graceful/new_task", R"("ok")", "new task accepted"},
      {"/shutdown~1graceful/end/started", R"(["A"])", "queued task never executed"},
      {"/shutdown~1now/returned", "[]", "returned 0"},
      {"/shutdown~1now/running_task", R"(["blocked"])", "running task was blocked"},
      {"/shutdown~1interrupt_blind/after_300ms/threads", "[]", "300ms=false"},
      {"/exceptions~1execute_vs_submit/execute_threw/threads", R"(["exits-1"])", "survived"},
      {"/exceptions~1execute_vs_submit/submit_threw/ran_on/B", R"("exits-1")", "same worker"},
      {"/exceptions~1execute_vs_submit/submit_threw/threads", "[]", "exits-2 died"},
      {"/caller_runs~1running/saturated/ran_on/C", R"("worker-2")", "on pool thread"},
      {"/caller_runs~1after_shutdown/end/started", R"(["A"])", "silently executed"},
      {"/discard_oldest~1head_drop/order/started", R"(["A","B","C"])",
       "B kept, newcomer D dropped"},
      {"/admission~1fourth_rejected/fourth", R"("ok")", "FAIL core=1"},
      {"/admission~1discarded_future/end/futures/C", R"("cancelled")", "Future cancelled"}};
  for (const auto& [pointer, value, words] : cases) {
    Json observed = observed_by_java();
    observed.at(Json::json_pointer(pointer)) = Json::parse(value);
    const Result result = transcript_result(observed, published_transcript());
    ASSERT_EQ(result.status, Status::failed) << pointer;
    EXPECT_THAT(shown_values(*result.difference).second, HasSubstr(words));
  }
}

}  // namespace
}  // namespace poolprobe
