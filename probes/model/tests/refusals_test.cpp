// Each mistake is refused at the right place, with the right words.
#include <gmock/gmock.h>

#include "model/scenario.hpp"
#include "model/tests/mistakes.hpp"

namespace poolprobe {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

void expect_refused(const std::vector<Mistake>& mistakes) {
  for (const Mistake& mistake : mistakes) {
    const std::string place = "f.json:1:" + std::to_string(mistake.column()) + ": ";
    EXPECT_THAT(refusal_of(mistake.text()), AllOf(StartsWith(place), HasSubstr(mistake.cause)))
        << mistake.marked;
  }
}

TEST(Refusals, Syntax) { expect_refused(syntax_mistakes()); }
TEST(Refusals, Shape) { expect_refused(shape_mistakes()); }
TEST(Refusals, AcrossSteps) { expect_refused(cross_mistakes()); }

TEST(Refusals, EveryLineEndingCountsAsOneLine) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    EXPECT_THAT(refusal_of("\xEF\xBB\xBF{ // a \"remark" + end + end + "/* ] */ \"titel\": 1}"),
                StartsWith("f.json:3:9: unknown key \"titel\""));
  }
}

TEST(Refusals, ColumnsCountCharactersAfterTheByteOrderMark) {
  EXPECT_THAT(refusal_of("\xEF\xBB\xBF{\"title\": \"é\\\"€\", \"x\": 1}"),
              StartsWith("f.json:1:19:"));
}

TEST(Refusals, EncodingsAreNamed) {
  using namespace std::string_literals;
  for (const std::string& utf16 : {"\xFF\xFE{\0}\0"s, "\xFE\xFF\0{\0}"s, "{\0}\0"s, "\0{\0}"s}) {
    EXPECT_THAT(refusal_of(utf16), HasSubstr("UTF-16"));
  }
  EXPECT_THAT(refusal_of(with_steps("") + "\n\0 junk"s),
              StartsWith("f.json:2:1: the file has a NUL"));
  EXPECT_THAT(refusal_of("{\"title\": \"caf\xE9\"}"),
              StartsWith("f.json:1:11: this string is not valid UTF-8"));
}

TEST(Refusals, UsersTextStaysShortAndInert) {
  const std::string message =
      refusal_of(R"({"\u001b[2J\n\u009b)" + std::string(100'000, 'x') + "\": 1}");
  EXPECT_THAT(message, HasSubstr(R"(unknown key "\u001b[2J\n\u009bxxx)"));
  EXPECT_LT(message.size(), 300);
}

TEST(Limits, FourMebibytesAndNoMore) {
  std::string text = with_steps("");
  text.resize(std::size_t{4} << 20, ' ');
  EXPECT_EQ(refusal_of(text), "accepted");
  EXPECT_THAT(refusal_of(text + " "), HasSubstr("limit of 4 MiB"));
}

TEST(Limits, SixtyFourLevelsAndNoMore) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  EXPECT_THAT(refusal_of(nested(64)), HasSubstr("must be an object"));
  for (const std::size_t depth : {65, 100'000}) {
    EXPECT_EQ(refusal_of(nested(depth)), "f.json:1:65: nested deeper than the limit of 64 levels");
  }
}

TEST(Limits, TimesEndExactlyAtSixtyFourBits) {
  for (const std::string beyond : {"9223372036854775808", "-9223372036854775809"}) {
    EXPECT_THAT(refusal_of(with_steps("", "", "'keep_alive_ms': " + beyond)),
                HasSubstr("out of range"));
  }
}

TEST(Limits, NamesAreMeasuredInCharacters) {
  std::string name;
  for (int i = 0; i < 256; ++i) name += "é";
  EXPECT_EQ(refusal_of(with_steps("{'do': 'execute', 'task': '" + name + "'},")), "accepted");
  EXPECT_THAT(refusal_of(with_steps("{'do': 'execute', 'task': 'x" + name + "'},")),
              HasSubstr("limit of 256 characters"));
}

TEST(Files, WhatCannotBeReadSaysWhy) {
  const auto refusal = [](const char* file, const char* cause) {
    EXPECT_THAT([&] { load_scenario(file); },
                testing::ThrowsMessage<InputError>(AllOf(StartsWith(file), HasSubstr(cause))));
  };
  refusal(POOLPROBE_SOURCE_DIR "/absent.json", "No such file");
  refusal(POOLPROBE_SOURCE_DIR, "Is a directory");
  refusal("/dev/zero", "limit of 4 MiB");
}

}  // namespace
}  // namespace poolprobe
