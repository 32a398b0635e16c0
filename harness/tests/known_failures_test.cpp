#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

class KnownFailuresList : public Workspace {
 protected:
  static constexpr const char* kUse = "--known-failures known.json";
  static constexpr const char* kWrite = "--write-known-failures known.json";

  void list(const std::string& entries) const {
    write("known.json", R"({"format": 1, "known_failures": {)" + entries + "}}");
  }
  // Each listed failure's reason.
  Json listed() const {
    Json entries = load_json(path("known.json"))["known_failures"];
    for (Json& entry : entries) entry = Json(entry["reason"]);
    return entries;
  }
};

TEST_F(KnownFailuresList, AMinimumCatchesAPassThatTurnsUnsupported) {
  add("pool/second");
  const std::string supports_one = "mkdir once 2>/dev/null && exec " + observing(kObserved) + "\n" +
                                   echoing(R"({"unsupported": "no longer"})");
  EXPECT_THAT(check(observing(kObserved), "--min-passed 2"), Exits(0, "2 passed, 0 failed"));
  EXPECT_THAT(check(supports_one, "--min-passed 2 --junit r.xml --html r.html --json r.json"),
              Exits(1, "At least 2 scenarios must pass", "only 1 did"));
}

TEST_F(KnownFailuresList, TheFirstListTurnsARunGreenUntilSomethingElseBreaks) {
  const std::string differs = observing(kOneWorkerTooMany);
  EXPECT_THAT(check(differs, kWrite), Exits(0, "known.json lists 1 known failure"));
  EXPECT_EQ(listed(), Json({{"pool/runs", "after.pool_size is 2, but in Java 1"}}));
  EXPECT_THAT(check(differs, kUse), Exits(0, "1 known failure", "0 passed, 0 failed"));
  add("pool/second");
  EXPECT_THAT(check(differs, kUse), Exits(1, "FAIL pool/second", "0 passed, 1 failed"));
}

TEST_F(KnownFailuresList, AnEntryThatPassesFailsTheRun) {
  list(R"("pool/runs": "grows early")");
  EXPECT_THAT(check(observing(kObserved), kUse), Exits(1, "now passes", "known.json"));
}

TEST_F(KnownFailuresList, AnEntryThatNoLongerExistsFailsTheRunButAnUnchosenOneDoesNot) {
  add("pool/second");
  list(R"("pool/second": "grows early")");
  EXPECT_THAT(check(observing(kObserved), std::string(kUse) + " pool/runs"), Exits(0));
  list(R"("pool/gone": "grows early")");
  EXPECT_THAT(check(observing(kObserved), kUse), Exits(1, "FAIL pool/gone", "no longer exists"));
  write("known.json", R"({"format": 2, "known_failures": {}, "passed": ["pool/gone"]})");
  EXPECT_THAT(check(observing(kObserved), kUse), Exits(1, "FAIL pool/gone", "no longer exists"));
}

TEST_F(KnownFailuresList, ExcusesNeitherAStaleFileNorARunThatComparedNothing) {
  list(R"("pool/runs": "crashes")");
  EXPECT_THAT(check("exit 1", kUse), Exits(2, "Nothing was compared"));
  write("scenarios/pool/runs.json", scenario_with("{}", R"({"core": 2})"));
  EXPECT_THAT(check(observing(kObserved), kUse), Exits(2, "is stale"));
}

TEST_F(KnownFailuresList, RewritingKeepsReasonsAndUnchosenEntries) {
  add("other/unchosen");
  list(R"("pool/runs": "ours", "other/unchosen": "kept", "pool/gone": "dropped")");
  EXPECT_THAT(check(observing(kOneWorkerTooMany), std::string(kWrite) + " pool"), Exits(0));
  EXPECT_EQ(listed(), Json({{"pool/runs", "ours"}, {"other/unchosen", "kept"}}));
  EXPECT_THAT(check(observing(kObserved), kWrite), Exits(0));
  EXPECT_EQ(listed(), Json::object());
}

TEST_F(KnownFailuresList, ReadsAFileAsPeopleSaveIt) {
  write("known.json",
        "\xEF\xBB\xBF{\"format\": 1,\r\n// why\r\n\"known_failures\": {\"pool/runs\": \"x\"}}\r\n");
  EXPECT_THAT(check(observing(kOneWorkerTooMany), kUse), Exits(0, "1 known failure"));
}

TEST_F(KnownFailuresList, ABadListIsRefusedAndNeverOverwritten) {
  const std::string agrees = observing(kObserved);
  EXPECT_THAT(check(agrees, kUse), Exits(2, "known.json"));
  list(R"("pool/runs": " ")");
  EXPECT_THAT(check(agrees, kUse), Exits(2, "pool/runs needs a reason"));
  list(R"("pool/runs": "a", "pool/runs": "b")");
  EXPECT_THAT(check(agrees, kUse), Exits(2, "known.json:1:"));
  write("known.json", "my notes");
  EXPECT_THAT(check(agrees, kWrite), Exits(2, "known.json:1:"));
  EXPECT_EQ(text_of("known.json"), "my notes");
}

TEST_F(KnownFailuresList, AListedFailureExcusesNoOtherFailure) {
  ASSERT_THAT(check(observing(kOneWorkerTooMany), kWrite), Exits(0));
  const std::vector<std::pair<std::string, std::string>> worse{
      {observing(R"({"zeroth":"ok","after":{"pool_size":3,"started":["A"]}})"),
       "after.pool_size was 2, and is 3"},
      {observing(R"({"zeroth":"ok","after":{"pool_size":2,"started":[]}})"),
       "after.started: [] is new"},
      {observing(R"({"zeroth":"ok","after":{"started":["A"]}})", R"(,"missing":["pool_size"])"),
       "used to report pool_size"},
      {echoing(R"({"unsupported": "no longer"})"), "it used to run"},
      {"exit 3", "exited with status 3"}};
  for (const auto& [subject, message] : worse)
    EXPECT_THAT(check(subject, kUse), Exits(1, "worse than known.json", message));
}

TEST_F(KnownFailuresList, APassOrAPartialMayNotLoseGround) {
  const std::string partial =
      observing(R"({"zeroth":"ok","after":{"started":["A"]}})", R"(,"missing":["pool_size"])");
  ASSERT_THAT(check(observing(kObserved), kWrite), Exits(0));
  EXPECT_THAT(check(echoing(R"({"unsupported": "no longer"})"), kUse), Exits(1, "it used to pass"));
  EXPECT_THAT(check(partial, kUse), Exits(1, "it used to pass"));
  ASSERT_THAT(check(partial, kWrite), Exits(0));
  EXPECT_THAT(check(partial, kUse), Exits(0, "1 partial"));
  EXPECT_THAT(check(observing(kObserved), kUse), Exits(0, "1 passed"));
  EXPECT_THAT(
      check(observing(R"({"zeroth":"ok","after":{}})", R"(,"missing":["pool_size","started"])"),
            kUse),
      Exits(1, "more of it used to be compared"));
}

TEST_F(KnownFailuresList, AFailureThatVariesIsListedSoAndDoesNotFlake) {
  ASSERT_THAT(check("mkdir once 2>/dev/null && exec " + observing(kOneWorkerTooMany) + "\n" +
                        observing(kObserved),
                    kWrite),
              Exits(0));
  EXPECT_THAT(text_of("known.json"), HasSubstr(R"("varies":true)"));
  EXPECT_THAT(check(observing(kObserved), kUse), Exits(0));
  EXPECT_THAT(check(observing(kOneWorkerTooMany), kUse), Exits(0));
}

TEST_F(KnownFailuresList, ARunThatCouldNotKeepTimeIsNeitherListedNorExcused) {
  EXPECT_THAT(check(echoing(R"({"void":"late"})"), kWrite), Exits(1, "lists 0 known failures"));
  list(R"("pool/runs": "any failure")");
  EXPECT_THAT(check(echoing(R"({"void":"late"})"), kUse), Exits(1, "could not keep"));
}

}  // namespace
}  // namespace poolprobe
