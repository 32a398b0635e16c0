// What Java's collector makes harmless.
#include "support.hpp"

namespace juc {
namespace {

constexpr int kLinks = 50'000;

TEST(Lifetime, AChainOfTasksThatHoldTheFutureBeforeIsDropped) {
  const auto witness = std::make_shared<int>();
  on_a_small_stack([&] {
    ThreadPoolExecutor pool({.thread_factory = no_threads()});
    Future<void> last = pool.submit([witness] {});
    for (int i = 0; i < kLinks; ++i) last = pool.submit([last] {});
    pool.shutdown_now();
  });
  EXPECT_EQ(witness.use_count(), 1);
}

TEST(Lifetime, AChainOfTasksThatHoldTheTaskBeforeIsDropped) {
  const auto witness = std::make_shared<int>();
  on_a_small_stack([&] {
    Task last = [witness] {};
    for (int i = 0; i < kLinks; ++i) last = [inner = std::move(last)] {};
  });
  EXPECT_EQ(witness.use_count(), 1);
}

TEST(Lifetime, AChainOfCausesIsDropped) {
  struct Root {
    std::shared_ptr<int> witness;
  };
  const auto witness = std::make_shared<int>();
  on_a_small_stack([&] {
    std::exception_ptr last = std::make_exception_ptr(Root{witness});
    for (int i = 0; i < kLinks / 10; ++i) last = std::make_exception_ptr(ExecutionException(last));
  });
  EXPECT_EQ(witness.use_count(), 1);
}

TEST(Lifetime, AHandlerMayDestroyItsPool) {
  std::unique_ptr<ThreadPoolExecutor> pool;
  const auto capture = std::make_shared<int>();
  long holders_afterwards = 0;
  pool = std::make_unique<ThreadPoolExecutor>(
      PoolOptions{.handler = [&, capture](Task, ThreadPoolExecutor&) {
        const std::weak_ptr<int> watched = capture;
        long& result = holders_afterwards;
        pool.reset();
        result = watched.use_count();
      }});
  pool->shutdown();
  pool->execute([] {});
  EXPECT_EQ(holders_afterwards, 2);
  EXPECT_EQ(capture.use_count(), 1);
}

TEST(Lifetime, ATaskThatPurgeDropsMayOwnThePool) {
  auto owner = std::make_shared<ThreadPoolExecutor>(PoolOptions{.thread_factory = no_threads()});
  const std::weak_ptr<ThreadPoolExecutor> watched = owner;
  ThreadPoolExecutor& pool = *owner;
  pool.execute(FutureTask([] {}, [owner = std::move(owner)] {}));
  pool.get_queue().peek()->future->cancel(false);
  pool.purge();
  EXPECT_TRUE(watched.expired());
}

std::atomic<int> interrupted_destructors;

TEST(Lifetime, NoInterruptOutlivesAWorkersLoop) {
  struct Flusher {
    ~Flusher() { interrupted_destructors += this_thread::is_interrupted() ? 1 : 0; }
  };
  for (int i = 0; i < 200; ++i) {
    const auto note_the_flag = [stops_now = i % 2 == 1] {
      if (!stops_now) Flusher();
    };
    ThreadPoolExecutor pool({.core_pool_size = 4, .hooks = {.terminated = note_the_flag}});
    for (int task = 0; task < 8; ++task)
      pool.execute([] { static thread_local const Flusher flusher; });
    if (i % 2 == 1) pool.shutdown_now();
  }
  EXPECT_EQ(interrupted_destructors, 0);
}

}  // namespace
}  // namespace juc
