// Stages where Java leans on its collector.
#include <coroutine>

#include "support.hpp"

namespace juc {
namespace {

constexpr int kLongChain = 200'000;

CompletableFuture<int> plus_one(CompletableFuture<int> source) {
  co_return co_await std::move(source) + 1;
}

using Extend = CompletableFuture<int> (*)(const CompletableFuture<int>&);
class LongChain : public testing::TestWithParam<Extend> {
 protected:
  static CompletableFuture<int> chain_from(CompletableFuture<int> stage) {
    for (int i = 0; i < kLongChain; ++i) stage = GetParam()(stage);
    return stage;
  }
};

TEST_P(LongChain, CompletesWithoutRecursion) {
  on_a_small_stack([] {
    const CompletableFuture<int> source;
    const CompletableFuture<int> end = chain_from(source);
    source.complete(0);
    EXPECT_EQ(end.get_now(-1), kLongChain);
  });
}

TEST_P(LongChain, ThatNeverCompletesIsFreedWithoutRecursion) {
  on_a_small_stack([] {
    const auto witness = std::make_shared<int>();
    {
      const CompletableFuture<int> source;
      chain_from(source).then_run([witness] {});
      EXPECT_EQ(witness.use_count(), 2);
    }
    EXPECT_EQ(witness.use_count(), 1);
  });
}

DirectExecutor direct;

INSTANTIATE_TEST_SUITE_P(
    Of, LongChain,
    testing::Values<Extend>(
        [](const auto& s) { return s.then_apply([](int n) { return n + 1; }); },
        [](const auto& s) { return s.then_apply_async([](int n) { return n + 1; }, direct); },
        [](const auto& s) { return s.then_compose([](int n) { return completed_future(n + 1); }); },
        [](const auto& s) { return s.then_combine(completed_future(1), std::plus()); },
        [](const auto& s) { return plus_one(s); }));

TEST(StageLifetime, ManyAsyncDependentsOnTheCallerDoNotRecurse) {
  on_a_small_stack([] {
    const CompletableFuture<void> source;
    int ran = 0;
    for (int i = 0; i < kLongChain; ++i) source.then_run_async([&ran] { ++ran; }, direct);
    source.complete();
    EXPECT_EQ(ran, kLongChain);
  });
}

TEST(StageLifetime, ALongLivedSourceCollectsNothing) {
  ManualExecutor clock;
  CompletableFuture<int> forever;
  const auto witness = std::make_shared<int>();
  const CompletableFuture<int> quick;
  any_of(forever, quick).then_run([witness] {});
  forever.apply_to_either(quick, [witness](int n) { return n; });
  forever.copy().or_timeout(1s, clock);
  forever.then_apply([witness](int n) { return n; }).complete_on_timeout(0, 1s, clock);
  quick.then_compose([&forever](int) { return forever; }).or_timeout(1s, clock);
  quick.or_timeout(1h, clock);
  quick.complete(1);
  clock.advance(1s);
  EXPECT_THROW(forever.get(1ms), TimeoutException);
  EXPECT_EQ(forever.get_number_of_dependents(), 0);
  EXPECT_EQ(clock.get_queue_size(), 0);
  EXPECT_EQ(witness.use_count(), 1);
}

TEST(StageLifetime, AFunctionGoesOnceItHasRunOrWasDropped) {
  const auto witness = std::make_shared<int>();
  ThreadPoolExecutor stopped({.handler = DiscardPolicy()});
  stopped.shutdown();
  const auto ran = completed_future().then_run([witness] {});
  const auto dropped = ran.then_run_async([witness] {}, stopped);
  EXPECT_FALSE(dropped.is_done());
  EXPECT_EQ(witness.use_count(), 1);
}

TEST(StageLifetime, AStageWhoseExecutorIsGoneIsRejectedWhateverItsPolicy) {
  ManualExecutor clock;
  const CompletableFuture<void> source;
  std::vector<AnyCompletableFuture> stages;
  {
    ThreadPoolExecutor pool({.handler = CallerRunsPolicy()});
    const auto single = Executors::new_single_thread_scheduled_executor();
    DirectExecutor own;
    stages = {source.then_run_async([] {}, pool), source.then_run_async([] {}, single),
              source.then_run_async([] {}, own),
              run_async([] {}, delayed_executor(1s, pool, clock))};
  }
  source.complete();
  clock.advance(1s);
  for (const auto& stage : stages) EXPECT_TRUE(has_failed_with<RejectedExecutionException>(stage));
}

TEST(StageLifetime, ATemporaryDelayedExecutorIsKept) {
  ManualExecutor clock;
  const CompletableFuture<void> source;
  const auto later =
      source.then_apply_async([&] { return clock.now(); }, delayed_executor(2s, clock, clock));
  clock.advance(1s);
  source.complete();
  clock.advance(1h);
  EXPECT_EQ(later.join(), 3s);
}

TEST(StageLifetime, APoolMayBeDestroyedWhileItsStagesAreReleased) {
  for (int round = 0; round < 300; ++round) {
    auto pool = Executors::new_fixed_thread_pool(1);
    const CompletableFuture<void> source;
    const auto stage = source.then_run_async([] {}, pool).then_run_async([] {}, pool);
    const std::jthread completer([source] { source.complete(); });
    pool.reset();
    stage.exceptionally([](const auto&) {}).join();
    EXPECT_TRUE(!stage.exception_now() || has_failed_with<RejectedExecutionException>(stage));
  }
}

TEST(StageLifetime, AStageMayDestroyTheExecutorThatRunsIt) {
  auto executor = std::make_unique<DirectExecutor>();
  const CompletableFuture<void> source;
  const auto stage = source.then_run_async([&] { executor.reset(); }, executor);
  source.complete();
  EXPECT_TRUE(stage.is_done());
}

TEST(StageLifetime, RacesBetweenCompletingAndDroppingFreeEverything) {
  const auto witness = std::make_shared<int>();
  for (int round = 0; round < 500; ++round) {
    std::optional<CompletableFuture<int>> left(std::in_place), right(std::in_place);
    const auto either = left->apply_to_either(*right, [witness](int n) { return n; });
    const auto both = left->then_combine(*right, [witness](int, int) { return 0; });
    const std::jthread one([&] { round % 2 == 0 ? left.reset() : void(left->complete(1)); });
    const std::jthread other([&] { right->complete(2); });
    both.cancel();
    EXPECT_THAT(either.join(), testing::AnyOf(1, 2));
  }
  EXPECT_EQ(witness.use_count(), 1);
}

CompletableFuture<std::string> name_after_hop(ExecutorRef executor) {
  co_await resume_on(executor);
  co_return Thread::current().get_name();
}

TEST(Coroutine, HopsToAnExecutorOrLearnsOfTheRejection) {
  ThreadPoolExecutor pool({.thread_factory = named_thread_factory("hop")});
  EXPECT_EQ(name_after_hop(pool).join(), "hop-1");
  pool.shutdown();
  EXPECT_TRUE(has_failed_with<RejectedExecutionException>(name_after_hop(pool)));
}

CompletableFuture<std::unique_ptr<int>> caught_or_passed(
    CompletableFuture<std::unique_ptr<int>> in) {
  try {
    co_return co_await in;
  } catch (const std::domain_error&) {
    co_return nullptr;
  }
}

TEST(Coroutine, GetsTheValueOrTheCauseItself) {
  const CompletableFuture<std::unique_ptr<int>> good, bad;
  const auto passed = caught_or_passed(good);
  const auto caught = caught_or_passed(bad.copy());
  good.complete(std::make_unique<int>(3));
  bad.complete_exceptionally(std::domain_error("no"));
  EXPECT_EQ(*passed.join(), 3);
  EXPECT_EQ(caught.join(), nullptr);
}

// Somebody else's kind of coroutine, which its owner destroys.
struct Owned {
  struct promise_type {
    Owned get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> frame;
};

Owned count_after(CompletableFuture<void> source, int& count) {
  co_await source;
  ++count;
}

TEST(Coroutine, OfAnotherKindIsResumedUnlessItWasDestroyed) {
  const CompletableFuture<void> source;
  int count = 0;
  const Owned kept = count_after(source, count);
  count_after(source, count).frame.destroy();
  EXPECT_EQ(source.get_number_of_dependents(), 1);
  source.complete();
  EXPECT_EQ(count, 1);
  kept.frame.destroy();
}

}  // namespace
}  // namespace juc
