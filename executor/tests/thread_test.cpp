#include <condition_variable>
#include <mutex>

#include "support.hpp"

namespace juc {
namespace {

std::string name_seen_by_the_os() {
  std::string name;
  std::getline(std::ifstream("/proc/thread-self/comm"), name);
  return name;
}

TEST(ThreadFactory, TheDefaultCountsFactoriesAndTheirThreads) {
  const ThreadFactory first = default_thread_factory();
  const ThreadFactory second = default_thread_factory();
  const std::string name = first([] {})->name;
  const int number = std::stoi(name.substr(5));
  EXPECT_EQ(name, "pool-" + std::to_string(number) + "-thread-1");
  EXPECT_EQ(first([] {})->name, "pool-" + std::to_string(number) + "-thread-2");
  EXPECT_EQ(second([] {})->name, "pool-" + std::to_string(number + 1) + "-thread-1");
}

TEST(ThreadFactory, NamesAreVisibleToTheOsAndKeepTheirNumber) {
  const auto name_with = [](const char* prefix) {
    return Executors::new_fixed_thread_pool(1, named_thread_factory(prefix))
        ->submit(name_seen_by_the_os)
        .get();
  };
  EXPECT_EQ(name_with("io"), "io-1");
  EXPECT_EQ(name_with("payment-gateway-client"), "payment-g~ent-1");
}

TEST(ThreadFactory, GetsTheWorkerLoopWhichRunsOnlyOnItsOwnThread) {
  std::vector<std::int64_t> labels;
  ThreadPoolExecutor pool({.thread_factory = [&](Task loop) {
    labels.push_back(loop.label().id);
    EXPECT_THROW(loop(), IllegalStateException);
    return ThreadSpec{.name = "worker", .body = std::move(loop)};
  }});
  EXPECT_EQ(pool.submit(labelled({.id = 7}, [] { return 1; })).get(), 1);
  EXPECT_THAT(labels, ElementsAre(0));
}

TEST(Thread, PrintsAnUncaughtExceptionAndTheProcessCarriesOn) {
  testing::internal::CaptureStderr();
  Thread::start({.name = "doomed", .body = [] { throw std::runtime_error("boom"); }}).join();
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "Exception in thread \"doomed\": std::runtime_error: boom\n");
}

TEST(Thread, AnyThreadHasAFlagAndEnds) {
  std::optional<Thread> handle;
  CountDownLatch known(1);
  std::jthread foreign([&] {
    handle = Thread::current();
    known.count_down();
    EXPECT_THROW(this_thread::sleep(kForever), InterruptedException);
    EXPECT_FALSE(this_thread::is_interrupted());
  });
  known.await();
  EXPECT_FALSE(handle->join(0s));
  EXPECT_FALSE(handle->is_interrupted());
  handle->interrupt();
  EXPECT_TRUE(handle->join());
  EXPECT_FALSE(handle->is_alive());
}

TEST(StopToken, WakesATasksOwnBlockingCodeAndIsFreshForTheNext) {
  CountDownLatch waiting(1);
  ThreadPoolExecutor pool({});
  const Future<void> blocked = pool.submit([&] {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    const std::stop_token token = this_thread::get_stop_token();
    waiting.count_down();
    std::condition_variable_any().wait(lock, token, [] { return false; });
  });
  waiting.await();
  blocked.cancel(true);
  const std::stop_token next = pool.submit(this_thread::get_stop_token).get();
  pool.submit([] { this_thread::interrupt(); }).get();
  EXPECT_FALSE(next.stop_requested());
}

TEST(StopToken, ItsCallbacksRunWithNoLockOfThePoolHeld) {
  Gate gate;
  int active = 0;
  ThreadPoolExecutor pool({});
  pool.execute([&, wait = gate.task()] {
    const std::stop_callback on_stop(this_thread::get_stop_token(), [&] {
      std::jthread([&] { active = pool.get_active_count(); }).join();
    });
    wait();
  });
  gate.await_entry();
  pool.shutdown_now();
  EXPECT_EQ(active, 1);
  gate.open();
}

TEST(StopToken, FollowsTheFlag) {
  this_thread::interrupt();
  EXPECT_TRUE(this_thread::get_stop_token().stop_requested());
  EXPECT_TRUE(this_thread::interrupted());
  EXPECT_FALSE(this_thread::get_stop_token().stop_requested());
}

TEST(Condition, HoldsTheLockAgainHoweverTheWaitEnds) {
  std::mutex mutex;
  Condition changed;
  int stage = 0;
  const Thread waiter = Thread::start({.body = [&] {
    std::unique_lock lock(mutex);
    EXPECT_FALSE(changed.await(lock, 1ms));
    for (const int waiting : {1, 3}) {
      stage = waiting;
      EXPECT_TRUE(changed.await(lock));
      EXPECT_EQ(stage, waiting + 1);
    }
    stage = 5;
    EXPECT_THROW(changed.await(lock), InterruptedException);
    EXPECT_TRUE(lock.owns_lock());
  }});
  const auto advance_from = [&](int awaited) {
    eventually([&] {
      const std::lock_guard lock(mutex);
      if (stage != awaited) return false;
      ++stage;
      return true;
    });
  };
  advance_from(1);
  changed.signal();
  advance_from(3);
  changed.signal_all();
  advance_from(5);
  waiter.interrupt();
  waiter.join();
}

TEST(Synchronizers, CheckTheirLimits) {
  EXPECT_THROW(CountDownLatch(-1), IllegalArgumentException);
  EXPECT_THROW(this_thread::sleep(-1ms), IllegalArgumentException);
  EXPECT_THROW(Semaphore(std::numeric_limits<int>::max()).release(), IllegalStateException);
  Semaphore owed(-1);
  owed.release();
  EXPECT_FALSE(owed.try_acquire());
  owed.release();
  EXPECT_TRUE(owed.try_acquire());
  EXPECT_EQ(owed.available_permits(), 0);
}

TEST(Synchronizers, ALatchAtZeroIsOpen) { EXPECT_TRUE(CountDownLatch(0).await(0s)); }

TEST(Condition, SignalWakesTheLongestWaiterAndSignalAllTheRest) {
  std::mutex mutex;
  Condition changed;
  int waiting = 0;
  std::vector<int> woken;
  std::vector<std::jthread> threads;
  const auto until = [&](auto condition) {
    eventually([&] {
      const std::lock_guard lock(mutex);
      return condition();
    });
  };
  for (int number = 1; number <= 3; ++number) {
    threads.emplace_back([&, number] {
      std::unique_lock lock(mutex);
      ++waiting;
      changed.await(lock);
      woken.push_back(number);
    });
    until([&] { return waiting == number; });
  }
  changed.signal();
  until([&] { return !woken.empty(); });
  changed.signal_all();
  threads.clear();
  EXPECT_EQ(woken.front(), 1);
}

TEST(Condition, PassesOnWhatUnlockThrowsAndKeepsTheFlag) {
  struct {
    static void lock() {}
    static void unlock() {
      this_thread::interrupt();
      throw std::logic_error("not held");
    }
  } broken;
  Condition changed;
  EXPECT_THROW(changed.await(broken), std::logic_error);
  EXPECT_TRUE(this_thread::interrupted());
  changed.signal_all();  // it would find a dead waiter
}

TEST(StopToken, OfAFinishedTaskIsNotStoppedWithItsIdleWorker) {
  ThreadPoolExecutor pool({});
  const std::stop_token token = pool.submit(this_thread::get_stop_token).get();
  eventually([&] { return pool.get_active_count() == 0; });
  pool.shutdown();
  EXPECT_FALSE(token.stop_requested());
}

// Its takers wait on nothing but their stop tokens.
class PausedQueue final : public LinkedBlockingQueue {
 public:
  bool needs_idle_takers() const override { return true; }

  Task poll_for(Duration) override {
    CountDownLatch stopped(1);
    const std::stop_callback on_stop(this_thread::get_stop_token(), [&] { stopped.count_down(); });
    waits.release();
    stopped.await_uninterruptibly();
    this_thread::interrupted();
    throw InterruptedException();
  }

  Semaphore waits{0};
};

TEST(StopToken, WakesAnIdleWorkerInAQueueOfYourOwn) {
  ThreadPoolExecutor pool({.queue = std::make_unique<PausedQueue>()});
  Semaphore& waits = static_cast<PausedQueue&>(pool.get_queue()).waits;
  pool.execute([] {});
  waits.acquire();
  EXPECT_EQ(pool.get_active_count(), 0);
  pool.set_keep_alive_time(1s);
  waits.acquire();
  pool.shutdown();
  EXPECT_TRUE(pool.await_termination(kForever));
}

TEST(StopToken, ShutdownNowStopsThatOfEveryWorker) {
  CountDownLatch started(2);
  Gate gate;
  std::array<std::stop_token, 2> tokens;
  ThreadPoolExecutor pool({.core_pool_size = 3});
  pool.execute(gate.task());  // it asks for none
  for (std::stop_token& token : tokens) {
    pool.execute([&] {
      token = this_thread::get_stop_token();
      started.count_down();
      gate.task()();
    });
  }
  started.await();
  pool.shutdown_now();
  EXPECT_TRUE(std::ranges::all_of(tokens, &std::stop_token::stop_requested));
  gate.open();
}

}  // namespace
}  // namespace juc
