#include <gmock/gmock.h>

#include "harness/fuzz/generator.hpp"
#include "harness/fuzz/shrink.hpp"
#include "harness/suite/steps.hpp"

namespace poolprobe::fuzz {
namespace {

constexpr Effort kProof{.java_runs = 30, .our_runs = 10};

// Answers with a function of the scenario and of how often it has been asked.
class Mock final : public Subject {
 public:
  using Reply = std::function<Json(const Json& plain, int call)>;
  explicit Mock(Reply reply) : reply_(std::move(reply)) {}

 private:
  Answer run_once(const std::string& request, Seconds /*time_limit*/) override {
    return read_answer({.out = reply_(Json::parse(request), ++calls_).dump()});
  }

  Reply reply_;
  int calls_ = 0;
};

Json seeing(int value) { return {{"observations", {{"seen", value}}}}; }

Mock::Reply always(const Json& answer) {
  return [answer](const Json&, int) { return answer; };
}

// 1, but 2 on that call.
Mock::Reply odd_on(int odd_call) {
  return [odd_call](const Json&, int call) { return seeing(call == odd_call ? 2 : 1); };
}

Verdict verdict_on(Mock::Reply java, Mock::Reply ours) {
  Mock jdk(std::move(java)), subject(std::move(ours));
  const Scenario scenario = parse_scenario(
      R"({"title": "t", "pool": {}, "steps": [{"do": "shutdown", "as": "seen"}]})", "test");
  return Referee(jdk, subject).rule(scenario, kProof).verdict;
}

TEST(Referee, TellsAgreementFromADifference) {
  EXPECT_EQ(verdict_on(always(seeing(1)), always(seeing(1))), Verdict::agreed);
  EXPECT_EQ(verdict_on(always(seeing(1)), always(seeing(2))), Verdict::differs);
  EXPECT_EQ(verdict_on(always(seeing(1)), always({{"error", "stuck"}})), Verdict::differs);
  EXPECT_EQ(verdict_on(always(seeing(1)), always({{"unsupported", "no"}})), Verdict::unsupported);
  EXPECT_EQ(verdict_on(always({{"error", "stuck"}}), always(seeing(1))), Verdict::jdk_fails);
}

TEST(Referee, SetsAsideOnlyWhatTheJdkExplains) {
  EXPECT_EQ(verdict_on(odd_on(kProof.java_runs), always(seeing(2))), Verdict::jdk_varies);
  EXPECT_EQ(verdict_on(always(seeing(1)), odd_on(1)), Verdict::subject_varies);
  EXPECT_EQ(verdict_on(always({{"error", "spins"}, {"deliberate", "spins"}}), always(seeing(1))),
            Verdict::deliberate);
  Json deliberate = seeing(1);
  deliberate["deliberate"] = "equal priorities";
  EXPECT_EQ(verdict_on(always(deliberate), always(seeing(2))), Verdict::deliberate);
}

TEST(Referee, AsksTheJdkMoreOftenWhenTheSubjectVaries) {
  EXPECT_EQ(verdict_on(odd_on(5 * kProof.java_runs), odd_on(1)), Verdict::jdk_varies);
}

bool takes_step(const Json& plain, const char* action) {
  bool found = false;
  for_each_step({.plain = plain}, [&](const Json& step) { found = found || step["do"] == action; });
  return found;
}

// The subject is wrong about `purge`. Without a `shutdown` the JDK would have two answers.
TEST(Shrinker, KeepsTheCauseAndWhatPreventsARace) {
  Mock jdk(
      [](const Json& plain, int call) { return seeing(takes_step(plain, "shutdown") ? 0 : call); });
  Mock subject([](const Json& plain, int) { return seeing(takes_step(plain, "purge") ? -1 : 0); });
  const Referee referee(jdk, subject);
  int shrunk = 0;
  for (int number = 1; shrunk < 3; ++number) {
    const Scenario scenario = generate(3, number, Shape::plain);
    const Ruling ruling = referee.rule(scenario, kProof);
    if (!ruling.is_finding()) continue;
    ++shrunk;
    const Scenario small = shrink({scenario, ruling}, referee, kProof).scenario;
    std::vector<std::string> actions;
    for_each_step(small, [&actions](const Json& step) { actions.push_back(step["do"]); });
    EXPECT_THAT(actions, ::testing::UnorderedElementsAre("purge", "shutdown"))
        << fixture_text(small);
  }
}

}  // namespace
}  // namespace poolprobe::fuzz
