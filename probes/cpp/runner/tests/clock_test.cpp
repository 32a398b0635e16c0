#include <gtest/gtest.h>

#include "runner/scenario_clock.hpp"

namespace poolprobe::runner {
namespace {

class Clock : public testing::Test {
 protected:
  Clock() { clock_.advance(main_); }

  // Main's sleep, whose turn comes `late` ms after it could have.
  void main_sleeps(double length, double late) {
    const auto sleep = clock_.begin_sleep(main_, length);
    clock_.note_settled();
    real_ += clock_.time_left(sleep) + late;
    clock_.await_turn(sleep, [] {});
    clock_.give_turn(has_workers_);
    clock_.end_sleep(main_, sleep);
  }

  bool is_void() {
    clock_.advance(main_);
    return clock_.void_reason().has_value();
  }

  double real_ = 1000;
  bool has_workers_ = true;
  ScenarioClock clock_{[this] { return real_; }};
  ThreadTime main_;
};

TEST_F(Clock, LatenessWithNoDeadlineIsHarmless) {
  main_sleeps(100, 900);
  EXPECT_FALSE(is_void());
  EXPECT_EQ(main_.time, 100);
}

TEST_F(Clock, LatenessCountsOnlyPastTheMarginWithADeadlineInReach) {
  clock_.add_timer(main_, 200);
  real_ += 150;
  EXPECT_FALSE(is_void());
  real_ += 50;
  EXPECT_TRUE(is_void());
}

TEST_F(Clock, ASleepEndsAtItsOwnTimeSoDelaysDoNotAddUp) {
  clock_.add_keep_alive(50);
  for (int i = 0; i < 100; ++i) main_sleeps(100, 25);
  EXPECT_FALSE(is_void());
  main_sleeps(100, 41);
  EXPECT_TRUE(is_void());
}

TEST_F(Clock, SlowSetUpBeforeAnyDeadlineIsForgiven) {
  clock_.add_keep_alive(50);
  real_ += 45;
  clock_.note_settled(&main_);
  clock_.forgive_lateness(main_.time, /*has_workers=*/false);
  main_sleeps(100, 25);
  EXPECT_FALSE(is_void());
}

TEST_F(Clock, ADeadlineThatWasSetLateVoidsALookThatIsOnTime) {
  clock_.add_timer(main_, 5000);
  real_ += 150;
  clock_.add_timer(main_, 200);
  EXPECT_FALSE(is_void());
  main_sleeps(300, 0);
  EXPECT_TRUE(is_void());
}

TEST_F(Clock, ALaterDeadlineDoesNotHideThatAnEarlierOneWasMetLate) {
  const auto first = clock_.add_timer(main_, 50);
  clock_.add_timer(main_, 90);
  clock_.note_settled();
  real_ += 95;
  ThreadTime worker;
  clock_.timer_fired(worker, first);
  clock_.advance(worker);
  EXPECT_TRUE(clock_.void_reason());
}

TEST_F(Clock, TimeoutsThatDriftAreVoidEvenAmongPunctualTimers) {
  for (int due = 3; due < 2000; due += 3) clock_.add_timer(main_, due);
  int rounds = 0;
  for (; rounds < 400 && !is_void(); ++rounds) {
    const auto deadline = clock_.begin_timeout(main_, 5);
    real_ += 6;
    clock_.awaits_settling();
    clock_.note_settled();
    clock_.end_timeout(main_, deadline);
  }
  EXPECT_GT(rounds, 30);
  EXPECT_LE(rounds, 41);
}

TEST_F(Clock, AThreadThatATimeoutWakesTakesItsTimeBeforeThatStepEnds) {
  ThreadTime worker;
  clock_.advance(worker);
  clock_.begin_timeout(main_, 100);
  clock_.note_settled();
  real_ += 101;
  clock_.advance(worker);
  EXPECT_EQ(worker.time, 100);
  EXPECT_FALSE(clock_.void_reason());
}

TEST_F(Clock, SleepsEndInTheOrderOfTheirTimesAndThenOfTheirStarts) {
  std::string order;
  const auto sleep = [&](char name, double length) {
    return [&, name, id = clock_.begin_sleep(main_, length)] {
      clock_.await_turn(id, [&order, name] { order += name; });
    };
  };
  const auto late = sleep('c', 20);
  const auto early = sleep('a', 10);
  const auto tied = sleep('b', 10);
  late();
  tied();
  clock_.give_turn(has_workers_);
  EXPECT_EQ(order, "");
  early();
  for (int i = 0; i < 3; ++i) clock_.give_turn(has_workers_);
  EXPECT_EQ(order, "abc");
}

TEST_F(Clock, SmallDelaysOfManySleepsDoNotAddUp) {
  clock_.add_keep_alive(10'500);
  for (int i = 0; i < 10'400; ++i) main_sleeps(1, 0.1);
  EXPECT_LT(real_, 1000 + 10'401);
  EXPECT_FALSE(is_void());
}

TEST_F(Clock, WhatWasForgivenCountsOnceAFarKeepAliveIsReached) {
  clock_.add_keep_alive(10'500);
  main_sleeps(100, 200);
  main_sleeps(10'000, 0);
  EXPECT_FALSE(is_void());
  main_sleeps(300, 0);
  EXPECT_TRUE(is_void());
}

TEST_F(Clock, AndOnceAFarTimerIsRead) {
  const auto timer = clock_.add_timer(main_, 60'000);
  main_sleeps(100, 200);
  EXPECT_FALSE(is_void());
  clock_.timer_read(main_, timer);
  EXPECT_TRUE(is_void());
}
TEST_F(Clock, ReadingTheLongestDelayOnTimeIsNotLate) {
  for (int i = 0; i < 40; ++i, real_ += 100) {
    ScenarioClock fresh([this] { return real_; });
    const auto timer = fresh.add_timer(main_, 9.2e18);
    fresh.timer_read(main_, timer);
    EXPECT_EQ(fresh.void_reason(), std::nullopt) << real_;
  }
}
TEST_F(Clock, APoolThatEndsAWaitTooEarlyIsWrongAndNotLate) {
  ThreadTime waiter;
  const auto timeout = clock_.begin_timeout(waiter, 200);
  const auto timer = clock_.add_timer(main_, 300);
  const auto acts_after = [&](double length, auto action) {
    clock_.note_settled();
    real_ += length;
    action();
    clock_.advance(waiter);
    clock_.note_settled();
  };
  acts_after(100, [&] { clock_.end_timeout(waiter, timeout); });
  acts_after(100, [&] { clock_.timer_fired(waiter, timer); });
  acts_after(100, [] {});
  EXPECT_FALSE(clock_.void_reason());
}

TEST_F(Clock, AWaitThatAnotherDeadlineEndsLateIsStillLate) {
  ThreadTime waiter;
  const auto timeout = clock_.begin_timeout(waiter, 5000);
  clock_.add_timer(main_, 100);
  real_ += 100;
  clock_.awaits_settling();
  clock_.note_settled();
  real_ += 60;
  clock_.end_timeout(waiter, timeout);
  clock_.advance(waiter);
  EXPECT_TRUE(clock_.void_reason());
}

}  // namespace
}  // namespace poolprobe::runner
