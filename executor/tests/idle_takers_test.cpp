#include "queues/idle_takers.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <thread>

namespace juc::detail {
namespace {

// Its first poll does not return until told, like a thread that has lost its core.
struct StallingQueue {
  bool has_task() {
    ++looks;
    return is_filled;
  }
  Task poll() {
    if (polls++ == 0) core_is_back.wait();
    return [] {};
  }
  int size() const { return 0; }
  void going_idle() {}

  std::atomic<bool> is_filled = false;
  std::atomic<int> looks = 0;
  std::atomic<int> polls = 0;
  std::latch core_is_back{1};
};

TEST(IdleTakers, AStalledPollerDoesNotKeepTasksFromTheOthers) {
  StallingQueue queue;
  Mutex mutex;
  IdleTakers takers;
  const auto take = [&] { takers.wait(queue, mutex, deadline_after(std::chrono::hours(1))); };
  const std::jthread first(take);
  const std::jthread second(take);
  const auto add = [&] {
    WakingLock lock(mutex);
    queue.is_filled = true;
    takers.task_added(lock);
  };
  while (queue.looks < 2) std::this_thread::yield();
  add();
  add();
  std::this_thread::sleep_for(std::chrono::milliseconds(1));  // longer than a wake-up should take
  add();
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  while (queue.polls < 2 && std::chrono::steady_clock::now() < give_up) std::this_thread::yield();
  EXPECT_EQ(queue.polls, 2);
  queue.core_is_back.count_down();
}

}  // namespace
}  // namespace juc::detail
