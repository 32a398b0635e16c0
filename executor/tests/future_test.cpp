#include <span>

#include "support.hpp"

namespace juc {
namespace {

TEST(Future, CarriesVoidAndMoveOnlyResults) {
  ThreadPoolExecutor pool({});
  bool ran = false;
  pool.submit([&] { ran = true; }).get();
  EXPECT_TRUE(ran);
  auto pass_on = [owned = std::make_unique<int>(5)]() mutable { return std::move(owned); };
  EXPECT_EQ(*pool.submit(std::move(pass_on)).get(), 5);
}

TEST(CompletionService, NeedsOnlyAnExecutor) {
  struct Deferring final : Executor {
    void execute(Task task) override { tasks.push_back(std::move(task)); }
    std::vector<Task> tasks;
  } executor;
  ExecutorCompletionService<int> completions(executor);
  completions.submit([] { return 1; });
  completions.submit([] { return 2; });
  EXPECT_FALSE(completions.poll());
  executor.tasks.at(1)();
  executor.tasks.at(0)();
  EXPECT_EQ(completions.take().get(), 2);
  EXPECT_EQ(completions.take().get(), 1);
}

TEST(Future, EveryGetSeesTheSameResultAndTheSameCause) {
  ThreadPoolExecutor pool({});
  const Future<std::string> text = pool.submit([] { return std::string(100, 'x'); });
  EXPECT_EQ(Future(text).get().size(), 100U);
  const Future<std::string> copy = text;  // NOLINT(performance-unnecessary-copy-initialization)
  EXPECT_EQ(&text.get(), &copy.get());
  EXPECT_EQ(text.get().size(), 100U);

  const Future<void> failed = pool.submit([] { throw 42; });
  std::vector<std::exception_ptr> causes;
  while (causes.size() < 2) {
    try {
      failed.get();
      FAIL();
    } catch (const ExecutionException& failure) {
      causes.push_back(failure.get_cause());
    }
  }
  EXPECT_EQ(causes[0], causes[1]);
  EXPECT_THROW(std::rethrow_exception(causes[0]), int);
}

// ThreadSanitizer is the judge of these plain accesses.
TEST(Future, OrdersPlainWritesInBothDirections) {
  ThreadPoolExecutor pool({.core_pool_size = 2});
  int value = 0;
  for (int i = 0; i < 1000; ++i) {
    ++value;
    pool.submit([&] { ++value; }).get();
  }
  EXPECT_EQ(value, 2000);
}

TEST(Future, LetsGoOfItsCapturesWhenDoneEvenWhileQueued) {
  const auto captured = std::make_shared<int>();
  Gate gate;
  ThreadPoolExecutor pool({});
  const Future<void> finished = pool.submit([captured] {});
  finished.get();
  eventually([&] { return captured.use_count() == 1; });

  pool.execute(gate.task());
  gate.await_entry();
  EXPECT_TRUE(pool.submit([captured] {}).cancel(false));
  EXPECT_EQ(captured.use_count(), 1);
  EXPECT_EQ(pool.get_queue().size(), 1);
  gate.open();
}

TEST(Future, DropsTheResultOfARunThatWasCancelled) {
  const auto result = std::make_shared<int>();
  Gate gate;
  auto pool = Executors::new_single_thread_executor();
  const auto future = pool->submit([&, wait = gate.task()] {
    wait();
    return std::shared_ptr(result);
  });
  gate.await_entry();
  EXPECT_TRUE(future.cancel(false));
  gate.open();
  pool.reset();
  EXPECT_EQ(result.use_count(), 1);
  EXPECT_THROW(future.get(), CancellationException);
}

TEST(Future, ACapturesDestructorMayWaitForIt) {
  Gate gate;
  std::optional<Future<int>> future;
  int seen = 0;
  {
    ThreadPoolExecutor pool({});
    pool.execute(gate.task());
    std::shared_ptr<void> owner(nullptr, [&](void*) { seen = future->get(); });
    future = pool.submit([owner = std::move(owner)] { return 3; });
    gate.open();
  }
  EXPECT_EQ(seen, 3);
}

// AddressSanitizer is the judge.
TEST(Future, DoneMayDestroyTheLastHandle) {
  std::optional<FutureTask<void>> only;
  for (const bool cancel : {true, false}) {
    only.emplace([] {}, [&] { only.reset(); });
    cancel ? static_cast<void>(only->cancel(false)) : (*only)();
    EXPECT_FALSE(only);
  }
}

TEST(Future, GivesUpAResultThatOnlyLooksCopyable) {
  ThreadPoolExecutor pool({});
  const auto make = [] { return std::vector<std::unique_ptr<int>>(2); };
  EXPECT_EQ(pool.submit(make).take().size(), 2U);
  EXPECT_EQ(pool.invoke_any(std::vector{make}).size(), 2U);
}

TEST(InvokeAll, CancelsInInputOrder) {
  // A cancelled future drops its function at once, which shows the order.
  std::vector<int> dropped;
  std::vector<std::function<void()>> functions;
  functions.reserve(4);
  for (int i = 0; i < 4; ++i) {
    functions.emplace_back(
        [note = std::shared_ptr<void>(nullptr, [&dropped, i](void*) { dropped.push_back(i); })] {});
  }
  ThreadPoolExecutor pool({.thread_factory = no_threads()});
  pool.invoke_all(std::move(functions), 1ms);
  EXPECT_THAT(dropped, ElementsAre(0, 1, 2, 3));
}

TEST(InvokeAll, FindsAnEmptyFunctionBeforeSubmittingAny) {
  ThreadPoolExecutor pool({});
  const std::vector<std::function<void()>> functions{[] {}, nullptr};
  EXPECT_THROW(pool.invoke_all(functions), IllegalArgumentException);
  EXPECT_THROW(pool.invoke_all(functions, 1h), IllegalArgumentException);
  EXPECT_THROW(pool.invoke_any(functions), IllegalArgumentException);
  EXPECT_EQ(pool.get_largest_pool_size(), 0);
}

TEST(InvokeAll, LeavesTheFunctionsBehindASpan) {
  ThreadPoolExecutor pool({});
  std::vector<std::function<int()>> functions{[] { return 1; }, [] { return 2; }};
  EXPECT_EQ(pool.invoke_all(std::span(functions)).back().get(), 2);
  EXPECT_TRUE(functions.front());
}

}  // namespace
}  // namespace juc
