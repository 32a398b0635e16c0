#include "harness/fuzz/generator.hpp"

#include <gmock/gmock.h>

#include <set>

#include "harness/fuzz/draft.hpp"
#include "harness/suite/steps.hpp"

namespace poolprobe::fuzz {
namespace {

const std::vector<Scenario>& sample() {
  static const std::vector<Scenario> scenarios = [] {
    std::vector<Scenario> made;
    for (int number = 1; number <= 600; ++number) made.push_back(generate(7, number, Shape::plain));
    return made;
  }();
  return scenarios;
}

// Changes with the generator, but never with the compiler or the standard library.
TEST(Generator, GivesTheSameScenariosEverywhere) {
  std::uint64_t digest = 0;
  for (const Scenario& scenario : sample()) digest ^= std::stoull(scenario.hash, nullptr, 16);
  EXPECT_EQ(digest, 964515726316705849U);
}

TEST(Generator, UsesEveryBitOfTheSeed) {
  const auto hash = [](auto seed, auto number) {
    return generate(seed, number, Shape::plain).hash;
  };
  EXPECT_NE(hash(1, 1), hash(1 + (1ULL << 32), 1));
  EXPECT_NE(hash(1, 2), hash(2, 1));
}

TEST(Generator, APlainScenarioNeverDependsOnTime) {
  for (const Scenario& scenario : sample()) {
    for_each_step(scenario, [](const Json& step) {
      for (const char* key : {"ms", "timeout_ms", "delay_ms", "period_ms", "keep_alive_ms"}) {
        EXPECT_THAT(step.value(key, 0), ::testing::AnyOf(::testing::Le(0), kHourMs)) << step;
      }
    });
  }
}

void collect_words(const Json& value, std::set<std::string>& words) {
  if (value.is_string()) words.insert(value.get<std::string>());
  if (!value.is_structured()) return;
  for (const Json& member : value) collect_words(member, words);
}

void collect_enumerated(const Json& schema, std::set<std::string>& words) {
  if (!schema.is_structured()) return;
  for (const auto& member : schema.items()) {
    const bool lists_words = member.key() == "enum" || member.key() == "const";
    (lists_words ? collect_words : collect_enumerated)(member.value(), words);
  }
}

// Steps, fields, hook points, kinds of pool, queues and policies.
TEST(Generator, UsesEveryWordOfTheLanguageButRace) {
  std::set<std::string> unused, used;
  collect_enumerated(Json::parse(schema_text()), unused);
  for (const Scenario& scenario : sample()) collect_words(scenario.plain, used);
  for (int number = 1; number <= 60; ++number) {
    for (const Shape shape : {Shape::wide, Shape::timed, Shape::graph})
      collect_words(generate(7, number, shape).typed(), used);
  }
  std::erase_if(unused, [&used](const std::string& word) { return used.contains(word); });
  EXPECT_THAT(unused, ::testing::UnorderedElementsAre("contract", "race"));
}

}  // namespace
}  // namespace poolprobe::fuzz
