#include "queues/idle_takers.hpp"

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <thread>
#include <utility>

namespace juc::detail {
namespace {

using namespace std::chrono_literals;

// Its polls do not return until told, as if their threads had lost their cores.
struct StallingQueue {
  bool has_more_than(std::uint32_t count) {
    ++looks;
    return std::cmp_greater(tasks.load(), count);
  }
  Task poll() {
    const int turn = polls++;
    while (turn >= polls_let_through) std::this_thread::yield();
    --tasks;
    return [] {};
  }
  int size() const { return tasks; }
  void going_idle() {}

  std::atomic<int> tasks = 0;
  std::atomic<int> looks = 0;
  std::atomic<int> polls = 0;
  std::atomic<int> polls_let_through = 0;
};

bool reaches(const std::atomic<int>& count, int goal) {
  const auto give_up = std::chrono::steady_clock::now() + 10s;
  while (count < goal && std::chrono::steady_clock::now() < give_up) std::this_thread::yield();
  return count == goal;
}

TEST(IdleTakers, AStalledPollerGetsAStandInButNoTaskWakesTwo) {
  StallingQueue queue;
  Mutex mutex;
  IdleTakers takers;
  std::atomic<int> served = 0;
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      takers.wait(queue, mutex, deadline_after(1h));
      ++served;
    });
  }
  const auto add = [&] {
    WakingLock lock(mutex);
    ++queue.tasks;
    takers.task_added(lock);
  };
  EXPECT_TRUE(reaches(queue.looks, 4));
  add();
  EXPECT_TRUE(reaches(queue.polls, 1));
  add();
  std::this_thread::sleep_for(1ms);  // longer than a wake-up should take
  add();
  EXPECT_TRUE(reaches(queue.polls, 2)) << "no stand-in";

  // The poller wakes the next for the second task. The third is the stand-in's.
  queue.polls_let_through = 1;
  EXPECT_TRUE(reaches(queue.polls, 3));
  queue.polls_let_through = 3;
  EXPECT_TRUE(reaches(served, 3));
  EXPECT_EQ(queue.polls, 3);

  queue.polls_let_through = 4;
  add();
}

}  // namespace
}  // namespace juc::detail
