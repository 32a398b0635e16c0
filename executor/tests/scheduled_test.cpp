#include <algorithm>
#include <numeric>
#include <random>

#include "support.hpp"

namespace juc {
namespace {

TEST(Scheduled, ShutdownNowReturnsTheSurvivorsOfRandomCancelsInDueOrder) {
  ScheduledThreadPoolExecutor pool({});
  pool.set_remove_on_cancel_policy(true);
  std::vector<std::int64_t> hours(6000);
  std::iota(hours.begin(), hours.end(), 1);
  std::ranges::shuffle(hours, std::mt19937(1));
  std::vector<ScheduledFuture<void>> timers;
  timers.reserve(hours.size());
  for (const std::int64_t hour : hours) {
    timers.push_back(pool.schedule(labelled({.id = hour}, [] {}), std::chrono::hours(hour)));
  }
  for (const auto& timer : timers) {
    if (timer.label().id % 3 == 0) timer.cancel(false);
  }
  std::erase_if(hours, [](std::int64_t hour) { return hour % 3 == 0; });
  std::ranges::sort(hours);
  EXPECT_EQ(ids_of(pool.shutdown_now()), hours);
}

TEST(Scheduled, TheLongestDelayStarvesNoTaskWhateverTheOrderOfQueueing) {
  // The decorator runs between the computing of a due time and the queueing.
  std::unique_ptr<ScheduledThreadPoolExecutor> pool;
  pool = std::make_unique<ScheduledThreadPoolExecutor>(
      ScheduledPoolOptions{.decorate_task = [&](Task task) {
        if (task.label().id == 1) pool->schedule([] {}, kForever);
        return task;
      }});
  EXPECT_EQ(pool->schedule(labelled({.id = 1}, [] { return 5; }), 0s).get(), 5);
  EXPECT_EQ(pool->get_queue().size(), 1);
}

TEST(Scheduled, DecorateTaskReplacesWhatRunsAndKeepsTheFuture) {
  std::vector<std::string> calls;
  ScheduledThreadPoolExecutor pool({.decorate_task = [&](Task task) {
    return [&calls, task = std::move(task)]() mutable {
      calls.emplace_back("decorator");
      task();
    };
  }});
  pool.submit([&] { calls.emplace_back("task"); }).get();
  EXPECT_THAT(calls, ElementsAre("decorator", "task"));
  const auto later = pool.schedule([] {}, 1h);
  EXPECT_EQ(pool.get_queue().peek()->future->ticket(), later.ticket());
  EXPECT_TRUE(pool.remove(later.ticket()));
}

TEST(Scheduled, APeriodicTaskThatCannotBeQueuedAgainIsCancelled) {
  int decorated = 0;
  ScheduledThreadPoolExecutor pool(
      {.thread_factory = named_thread_factory("w", [](auto&, auto&) {}),
       .decorate_task = [&](Task task) {
         if (++decorated == 2) throw std::bad_alloc();
         return task;
       }});
  EXPECT_THROW(pool.schedule_at_fixed_rate([] {}, 0s, 1ms).get(), CancellationException);
}

TEST(Scheduled, RemovesOnlyItsOwnFutures) {
  ScheduledThreadPoolExecutor pool({});
  ScheduledThreadPoolExecutor other({});
  const auto timer = pool.schedule([] {}, 1h);
  EXPECT_FALSE(other.remove(timer));
  EXPECT_FALSE(pool.remove(FutureTask([] {})));
  EXPECT_TRUE(pool.remove(timer));
  EXPECT_FALSE(timer.is_done());
}

// ThreadSanitizer is the judge of the plain counter.
TEST(Scheduled, EachRunSeesTheWritesOfTheOneBefore) {
  ScheduledThreadPoolExecutor pool({.core_pool_size = 4});
  int runs = 0;
  const auto periodic = pool.schedule_at_fixed_rate(
      [&] {
        if (++runs == 1000) throw std::runtime_error("enough");
      },
      0s, 1us);
  EXPECT_TRUE(periodic.is_periodic());
  EXPECT_THROW(periodic.get(), ExecutionException);
  EXPECT_EQ(runs, 1000);
}

TEST(Scheduled, APeriodicFutureThatIsRunByHandStaysQueuedOnce) {
  ScheduledThreadPoolExecutor pool({});
  const auto periodic = pool.schedule_at_fixed_rate([] {}, 1h, 1h);
  Task::of(periodic)();
  EXPECT_EQ(pool.get_queue().size(), 1);
  EXPECT_GT(periodic.get_delay(), Duration(119min));
}

TEST(Scheduled, HasJavasDefaultsAndItsQueueRefusesDirectOffers) {
  const ScheduledThreadPoolExecutor pool({});
  EXPECT_FALSE(pool.get_remove_on_cancel_policy());
  EXPECT_TRUE(pool.get_execute_existing_delayed_tasks_after_shutdown_policy());
  EXPECT_FALSE(pool.get_continue_existing_periodic_tasks_after_shutdown_policy());
  EXPECT_THROW(pool.get_queue().put([] {}), IllegalArgumentException);
}

TEST(Scheduled, WhatDecorateTaskThrowsReachesTheCaller) {
  ScheduledThreadPoolExecutor timers(
      {.decorate_task = [](Task) -> Task { throw std::domain_error("no"); }});
  EXPECT_THROW(timers.schedule([] {}, 0s), std::domain_error);
}

TEST(Scheduled, TryExecuteRunsATaskOrLeavesIt) {
  ScheduledThreadPoolExecutor timers({});
  CountDownLatch ran(1);
  Task task = [&] { ran.count_down(); };
  EXPECT_TRUE(timers.try_execute(task));
  ran.await();
  timers.shutdown();
  task = [] {};
  EXPECT_FALSE(timers.try_execute(task));
  EXPECT_TRUE(task);
}

TEST(Scheduled, ItsQueueShowsAndGivesUpItsFirstFewInOrder) {
  ScheduledThreadPoolExecutor timers({.thread_factory = no_threads()});
  EXPECT_EQ(timers.get_core_pool_size(), 1);
  for (int i = 0; i < 101; ++i)
    timers.schedule(labelled({.id = i * 37 % 101}, [] {}), 1h * (1 + i * 37 % 101));
  BlockingQueue& queue = timers.get_queue();
  std::int64_t next = 0;
  for (const TaskInfo& task : queue.snapshot(60)) EXPECT_EQ(task.label.id, next++);
  EXPECT_EQ(next, 60);
  EXPECT_TRUE(queue.snapshot(0).empty());
  const auto is_odd = [](const Task& task) { return task.label().id % 2 == 1; };
  EXPECT_THAT(ids_of(queue.remove_if(is_odd, 1)), ElementsAre(1));
  EXPECT_THAT(ids_of(queue.remove_if(is_odd, 2)), ElementsAre(3, 5));
}

}  // namespace
}  // namespace juc
