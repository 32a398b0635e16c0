// What stages have that Java's lack, or that the scenarios cannot say: types and the shared pool.
#include <sched.h>

#include <filesystem>

#include "../src/os/cpus.hpp"
#include "support.hpp"

namespace juc {
namespace {

TEST(StageTypes, VoidIsLeftOutOfTheArguments) {
  const CompletableFuture<void> signal;
  const auto number = signal.then_apply([] { return 2; });
  const auto sum = signal.then_combine(number, [](int n) { return n + 1; });
  const auto handled = signal.handle([](const std::exception_ptr& failure) { return !failure; });
  EXPECT_TRUE(signal.complete());
  EXPECT_EQ(sum.join(), 3);
  EXPECT_TRUE(handled.join());
  failed_future<void>(std::domain_error("no")).exceptionally([](const auto&) {}).join();
}

TEST(StageTypes, AMoveOnlyValueIsBorrowedOftenAndTakenOnce) {
  const auto source = completed_future(std::make_unique<int>(7)).copy();
  EXPECT_EQ(source.then_apply([](const std::unique_ptr<int>& p) { return *p; }).join(), 7);
  EXPECT_EQ(*source.then_apply([](std::unique_ptr<int> p) { return p; }).join(), 7);
  EXPECT_TRUE(has_failed_with<IllegalStateException>(source.then_accept([](auto&) {})));
  EXPECT_THROW(source.take(), IllegalStateException);
}

TEST(StageTypes, AVectorOfMoveOnlyThingsIsMoved) {
  using Owners = std::vector<std::unique_ptr<int>>;
  const auto owners = supply_async([] { return Owners(3); });
  EXPECT_EQ(owners.then_apply([](const Owners& all) { return all.size(); }).join(), 3U);
  const auto size = owners
                        .then_combine(completed_future(1),
                                      [](Owners all, int more) {
                                        all.resize(all.size() + more);
                                        return all;
                                      })
                        .join()
                        .size();
  EXPECT_EQ(size, 4U);
}

TEST(StageTypes, ACopyableValueIsNeverMovedFromUnderItsReaders) {
  const auto source = completed_future(std::string(100, 'x'));
  EXPECT_EQ(source.then_apply([](std::string&& text) { return std::move(text); }).join().size(),
            100U);
  EXPECT_EQ(source.join().size(), 100U);
  const auto passed_on = source.copy().when_complete([](auto*, const auto&) {});
  EXPECT_EQ(&passed_on.join(), &source.join());
}

TEST(StageTypes, AnyOfKeepsACommonTypeOnly) {
  const CompletableFuture<int> never;
  EXPECT_EQ(any_of(never, completed_future(4)).join(), 4);
  const CompletableFuture<void> mixed = any_of(never, completed_future("text"));
  EXPECT_TRUE(mixed.is_done());
}

TEST(StageTypes, AnEmptyFunctionOrExceptionIsRefused) {
  const CompletableFuture<int> source;
  EXPECT_THROW(source.then_apply(std::function<int(int)>()), IllegalArgumentException);
  EXPECT_THROW(source.complete_exceptionally(nullptr), IllegalArgumentException);
  EXPECT_THROW(run_async([] {}, std::unique_ptr<Executor>()), IllegalArgumentException);
  EXPECT_EQ(source.get_number_of_dependents(), 0);
}

TEST(StageFromFuture, EndsAsTheFutureDoesWithoutAThread) {
  ManualExecutor executor;
  const CompletableFuture good(executor.submit([] { return std::make_unique<int>(1); }));
  const CompletableFuture bad(executor.submit([]() -> int { throw std::domain_error("no"); }));
  const Future<void> dropped = executor.submit([] {});
  const CompletableFuture first(dropped);
  const CompletableFuture second(dropped);
  EXPECT_TRUE(first.complete());
  EXPECT_FALSE(dropped.is_done());
  dropped.cancel(false);
  EXPECT_TRUE(second.is_cancelled());
  EXPECT_TRUE(CompletableFuture(dropped).is_cancelled());
  executor.run_until_idle();
  EXPECT_EQ(*good.join(), 1);
  EXPECT_TRUE(has_failed_with<std::domain_error>(bad));
}

int fibonacci(int n) {
  if (n < 2) return n;
  const auto one = supply_async([n] { return fibonacci(n - 1); });
  const auto other = supply_async([n] { return fibonacci(n - 2); }).then_apply(std::identity());
  return one.join() + other.join();
}

TEST(SharedPool, NestedJoinsDoNotStarveIt) {
  EXPECT_EQ(supply_async([] { return fibonacci(12); }).join(), 144);
}

TEST(SharedPool, MoreWaitersThanProcessorsAllGetToWait) {
  const CompletableFuture<void> go;
  std::vector<CompletableFuture<void>> waiters(std::size_t{4} * available_processors());
  for (auto& waiter : waiters) waiter = run_async([go] { go.get(); });
  run_async([go] { go.complete(); });
  all_of(waiters).join();
  EXPECT_EQ(go.get_number_of_dependents(), 0);
}

TEST(SharedPool, ItsSchedulerTimesStagesOut) {
  const auto late = CompletableFuture<int>().or_timeout(1ms);
  EXPECT_THROW(late.join(), CompletionException);
  EXPECT_TRUE(has_failed_with<TimeoutException>(late));
  EXPECT_EQ(supply_async([] { return 5; }, delayed_executor(1ms)).join(), 5);
}

TEST(SharedPool, TakesADecorator) {
  static thread_local int request = 0;
  set_shared_pool_decorator([](Task task) {
    return [task = std::move(task), carried = request]() mutable {
      request = carried;
      task();
    };
  });
  request = 9;
  EXPECT_EQ(supply_async([] { return request; }).join(), 9);
  set_shared_pool_decorator(nullptr);
}

TEST(SharedPool, IsSizedByTheTightestQuotaAbove) {
  const std::string root = testing::TempDir() + "juc-cgroups-" + std::to_string(getpid());
  const auto write = [&root](const std::string& file, const char* text) {
    std::filesystem::create_directories(std::filesystem::path(root + file).parent_path());
    std::ofstream(root + file) << text;
  };
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  write("/proc/self/cgroup", "0::/a/b\n");
  write("/sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
  EXPECT_EQ(detail::count_usable_cpus(root), CPU_COUNT(&allowed));
  write("/sys/fs/cgroup/a/cpu.max", "50000 100000\n");
  EXPECT_EQ(detail::count_usable_cpus(root), 1);
  write("/proc/self/cgroup", "4:cpu,cpuacct:/docker/abc\n");
  write("/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n");
  write("/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(detail::count_usable_cpus(root), 1);
  std::filesystem::remove_all(root);
}

TEST(SharedPool, AJoinRunsTheQueuedStagesBehindAnAllOfItself) {
  const auto threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  const auto before = threads();
  std::vector<CompletableFuture<void>> parents(1000);
  for (auto& parent : parents)
    parent = run_async([] { all_of(run_async([] {}), run_async([] {})).join(); });
  all_of(parents).join();
  EXPECT_LT(threads() - before, 100 + available_processors());
}

TEST(StageTypes, ACaughtExceptionIsNotSliced) {
  const CompletableFuture<int> stage;
  try {
    throw std::domain_error("no");
  } catch (const std::exception& error) {
    stage.complete_exceptionally(error);
  }
  EXPECT_TRUE(has_failed_with<std::domain_error>(stage));
}

}  // namespace
}  // namespace juc
