// Text, comparison and scheduling, without the command around them.
#include <latch>
#include <random>

#include "harness/suite/difference.hpp"
#include "harness/suite/schedule.hpp"
#include "harness/suite/steps.hpp"
#include "harness/tests/workspace.hpp"

namespace poolprobe {
namespace {

std::optional<Difference> difference_of(const Json& expected, const Json& actual) {
  return first_difference(parse_scenario(kScenario, ""), {{"after", expected}},
                          {{"after", actual}});
}

TEST(Text, EscapesWhatIsNotPlainUtf8) {
  EXPECT_EQ(printable("é€😀"), "é€😀");
  EXPECT_EQ(printable("\n\x7F\xC2\x9B\xEF\xBF\xBF"), R"(\u000a\u007f\u009b\uffff)");
  EXPECT_EQ(printable("\xC0\xAF \xED\xA0\x80 \xF4\x90\x80\x80 \xE2\x82"),
            R"(\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82)");
  EXPECT_EQ(printable_lines("a\n\tb\r"), "a\n\tb\\u000d");
  EXPECT_EQ(abridged("ééééé", 6), "é [... 4 bytes ...] éé");
}

TEST(Text, AnyBytesBecomeValidUtf8AndSurviveTheShell) {
  std::mt19937 random(1);
  std::string bytes(20'000, ' ');
  for (char& byte : bytes) byte = static_cast<char>(1 + random() % 255);
  EXPECT_NO_THROW(Json(printable(bytes)).dump());
  EXPECT_TRUE(printable(printable(bytes)) == printable(bytes));
  EXPECT_TRUE(run_process({"/bin/sh", "-c", "printf %s " + shell_quoted(bytes)}, Seconds(60)).out ==
              bytes);
}

TEST(Comparison, NumbersAgreeByValueAlone) {
  EXPECT_FALSE(difference_of(1, 1.0));
  EXPECT_TRUE(difference_of(Json::parse("[-1]"), Json::parse("[18446744073709551615]")));
  EXPECT_TRUE(difference_of(1, true));
  EXPECT_TRUE(difference_of(Json::array(), Json::object()));
  EXPECT_TRUE(difference_of({{"a", 1}}, {{"b", 1}}));
}

TEST(Comparison, PointsIntoALongList) {
  const std::vector<int> expected(1000, 1);
  std::vector<int> actual = expected;
  actual[500] = 77;
  EXPECT_EQ(difference_of(expected, actual)->field, "after[500]");
  actual.push_back(1);
  const Difference longer = *difference_of(expected, actual);
  EXPECT_EQ(longer.field, "after[500]");
  EXPECT_EQ(shown_values(longer).second, "77");
  EXPECT_EQ(longer.lists->actual_size, 1001U);
}

TEST(Comparison, AMissingFieldIsRemovedOnlyFromObserveSteps) {
  const Scenario scenario = parse_scenario(R"({"title": "Looks", "pool": {},
      "tasks": {"do": [{"do": "observe", "of": ["runs", "queue"], "as": "inside"}]},
      "steps": [{"do": "execute", "task": "do", "as": "other"}]})",
                                           "");
  Json observed = Json::parse(R"({"inside": [{"runs": {"queue": 1}, "queue": []}],
                                  "other": {"queue": 1}})");
  const Answer answer{
      .kind = Answer::Kind::observed, .observations = Json::object(), .missing = {"queue", "max"}};
  EXPECT_EQ(remove_missing_fields(scenario, answer, observed), std::set<std::string>{"queue"});
  EXPECT_EQ(observed,
            Json::parse(R"({"inside": [{"runs": {"queue": 1}}], "other": {"queue": 1}})"));
}

TEST(Schedule, OnlyAShortWaitMakesAScenarioTimed) {
  const auto timed_with = [](const std::string& step) {
    return is_timed(parse_scenario(scenario_with("[{", "[" + step + ", {"), ""));
  };
  EXPECT_TRUE(timed_with(R"({"do": "sleep", "ms": 100})"));
  EXPECT_FALSE(timed_with(R"({"do": "await_termination", "timeout_ms": 5000})"));
}

TEST(Schedule, TimedJobsOverlapAfterTheUntimedOnes) {
  std::latch all_at_once(6);
  std::atomic<bool> untimed_done = false;
  std::vector<Job> jobs(6, {true, [&] {
                              EXPECT_TRUE(untimed_done);
                              all_at_once.arrive_and_wait();
                              return true;
                            }});
  jobs.push_back({false, [&] { return untimed_done = true; }});
  run_jobs(jobs, {.untimed = 1, .timed = 6});
  EXPECT_TRUE(all_at_once.try_wait());
}

}  // namespace
}  // namespace poolprobe
