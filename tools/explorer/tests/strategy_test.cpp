#include "tools/explorer/strategy.hpp"

#include <gtest/gtest.h>

#include <set>

#include "model/scenario.hpp"

namespace poolprobe::explorer {
namespace {

// The orders in which two threads can take three steps each. Every state counts as new.
std::set<std::string> interleavings(Strategy& strategy) {
  std::set<std::string> orders;
  while (strategy.next_schedule()) {
    std::string order;
    for (int current = 0; order.size() < 6; order += static_cast<char>('0' + current)) {
      const auto is_done = [&](int thread) { return std::ranges::count(order, '0' + thread) == 3; };
      if (is_done(current)) {
        current = 1 - current;
      } else if (!is_done(1 - current)) {
        const Decision decision{.options = {current, 1 - current},
                                .free = order.empty() ? 2U : 1U,
                                .state = std::hash<std::string>()(order)};
        current = decision.options[strategy.choose(decision)];
      }
    }
    orders.insert(order);
  }
  return orders;
}

TEST(Exhaustive, FindsExactlyTheOrdersWithinItsBound) {
  const std::vector<std::size_t> orders_by_bound{2, 6, 14, 18, 20};
  for (int bound = 0; bound < 5; ++bound) {
    Exhaustive search(bound);
    EXPECT_EQ(interleavings(search).size(), orders_by_bound.at(bound));
    EXPECT_EQ(search.bound_mattered(), bound < 4);
  }
}

TEST(RandomPriorities, GoBeyondTwoPreemptionsAndFollowTheirSeed) {
  RandomPriorities many(1, 5000);
  EXPECT_TRUE(interleavings(many).contains("010101"));
  RandomPriorities first(7, 5);
  RandomPriorities second(7, 5);
  EXPECT_EQ(interleavings(first), interleavings(second));
}

TEST(Replay, FollowsItsTokenAndRefusesOtherText) {
  Replay replay(token_of({{1, 1}, {2, 1}}));
  EXPECT_EQ(*interleavings(replay).begin(), "010011");
  EXPECT_TRUE(replay.fitted());
  for (const char* text : {"", "x", "s-1", "s-1.1x", "s--1.1"}) {
    EXPECT_THROW(Replay{text}, InputError) << text;
  }
}

}  // namespace
}  // namespace poolprobe::explorer
