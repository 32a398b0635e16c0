// What idle pools keep, by the process's resident size.
#include <malloc.h>
#include <unistd.h>

#include "../support.hpp"

namespace juc {
namespace {

double resident_bytes() {
  malloc_trim(0);
  double size = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE));
}

// The first pools fill the stocks that the whole process shares, and are not counted.
template <class Pool, class Make, class Use>
void expect_small_when_idle(Make make, Use use) {
  constexpr std::size_t kPools = 200;
  std::vector<std::unique_ptr<Pool>> pools;
  const auto add_pools = [&](std::size_t count) {
    for (; count > 0; --count) {
      Pool& pool = *pools.emplace_back(make());
      Gate gate;
      const Future<void> held = pool.submit(gate.task());
      use(pool);
      gate.open();
      held.get();
      pool.submit([] {}).get();
      eventually([&] { return pool.get_active_count() == 0; });
    }
    return resident_bytes();
  };
  const double before = add_pools(20);
  EXPECT_LT((add_pools(kPools) - before) / kPools, 32'000);
}

template <class Queue, auto... arguments>
std::unique_ptr<ThreadPoolExecutor> pool_with() {
  return std::make_unique<ThreadPoolExecutor>(
      PoolOptions{.queue = std::make_unique<Queue>(arguments...)});
}

TEST(Footprint, AnIdlePoolKeepsLittleAfterABurst) {
  const auto burst = [](ThreadPoolExecutor& pool) {
    for (int i = 0; i < 4000; ++i) pool.execute([] {});
    for (int i = 0; i < 100; ++i)
      pool.submit([capture = std::array<char, 100>()] { return capture[0]; });
  };
  expect_small_when_idle<ThreadPoolExecutor>(pool_with<LinkedBlockingQueue>, burst);
  expect_small_when_idle<ThreadPoolExecutor>(pool_with<ArrayBlockingQueue, 5000, true>, burst);
  expect_small_when_idle<ThreadPoolExecutor>(pool_with<PriorityBlockingQueue>, burst);
}

TEST(Footprint, SoDoesAScheduledPoolThatStillHasATimer) {
  expect_small_when_idle<ScheduledThreadPoolExecutor>(
      [] { return Executors::new_scheduled_thread_pool(1); },
      [](ScheduledThreadPoolExecutor& pool) {
        pool.schedule([] {}, 1h);
        for (int i = 0; i < 3000; ++i) pool.execute([] {});
      });
}

TEST(BlockCache, GoingToAndFroAtAnyLevelStaysInTheThreadsOwnBlocks) {
  std::vector<void*> held(3 * detail::kBlocksPerMagazine);
  for (void*& block : held) block = detail::allocate_block(1);
  const std::size_t& own = detail::magazines[0].count;
  for (void* block : held) {
    detail::free_block(block, 1);
    for (int round = 0; round < 3; ++round) {
      EXPECT_TRUE(round < 2 || own >= 2) << own;
      void* first = detail::allocate_block(1);
      detail::free_block(detail::allocate_block(1), 1);
      detail::free_block(first, 1);
    }
  }
}

}  // namespace
}  // namespace juc
