#include <gtest/gtest.h>

#include "runner/scenario_clock.hpp"

namespace poolprobe::runner {
namespace {

using Kind = ScenarioClock::Kind;

class Clock : public testing::Test {
 protected:
  void main_sleeps(double length, double really) {
    const auto sleep = clock_.begin_wait(length, Kind::kOwnSleep);
    real_ += really;
    clock_.end_wait(sleep);
  }
  bool is_void() {
    clock_.check();
    return clock_.void_reason().has_value();
  }

  double real_ = 1000;
  ScenarioClock clock_{[this] { return real_; }};
};

TEST_F(Clock, LatenessWithNoDeadlineIsHarmless) {
  main_sleeps(100, 900);
  EXPECT_FALSE(is_void());
}

TEST_F(Clock, LatenessCountsOnlyPastTheMarginWithADeadlineInReach) {
  clock_.add_timer(0, 200);
  real_ += 150;
  EXPECT_FALSE(is_void());
  real_ += 50;
  EXPECT_TRUE(is_void());
}

TEST_F(Clock, SmallDelaysAddUpWhileADeadlineIsPending) {
  clock_.add_standing_deadline(50);
  main_sleeps(100, 125);
  clock_.rebase(/*has_workers=*/true);
  EXPECT_FALSE(is_void());
  main_sleeps(100, 125);
  EXPECT_TRUE(is_void());
}

TEST_F(Clock, SlowSetUpBeforeAnyDeadlineIsForgotten) {
  clock_.add_standing_deadline(50);
  real_ += 30;
  clock_.rebase(/*has_workers=*/false);
  main_sleeps(100, 125);
  EXPECT_FALSE(is_void());
}

TEST_F(Clock, ATimerThatFiresLateIsVoid) {
  const double first = clock_.add_timer(0, 100);
  const double second = clock_.add_timer(0, 200);
  real_ += 139;
  clock_.timer_fired(first);
  EXPECT_FALSE(is_void());
  real_ += 102;
  clock_.timer_fired(second);
  EXPECT_TRUE(is_void());
}

TEST_F(Clock, AFixedRateSeriesKeepsItsGridWhileItsRunIsHeld) {
  clock_.add_grid(100);
  main_sleeps(50, 80);
  clock_.rebase(/*has_workers=*/true);
  const double due = clock_.add_timer(0, 100);
  main_sleeps(10, 30);
  clock_.check_against(60);
  EXPECT_EQ(due, 100);
  EXPECT_TRUE(is_void());
}

TEST_F(Clock, ATimeoutThatActsOnOtherThreadsMovesTheClockBeforeItsStepEnds) {
  clock_.begin_wait(100, Kind::kActingWait);
  real_ += 101;
  EXPECT_FALSE(is_void());
  EXPECT_EQ(clock_.nominal(), 100);
}

}  // namespace
}  // namespace poolprobe::runner
