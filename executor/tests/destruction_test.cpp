// The destructor, in each run state and on each kind of thread.
#include "support.hpp"

namespace juc {
namespace {

class Destruction : public testing::Test {
 protected:
  void SetUp() override {
    pool_ = std::make_unique<ThreadPoolExecutor>(
        PoolOptions{.hooks = {.after_execute = [this](auto&, auto&) { ++finished_; },
                              .terminated =
                                  [this] {
                                    in_terminated_();
                                    ++terminations_;
                                  }}});
  }

  // One task runs, held by the gate, and two are queued.
  void load() {
    pool_->execute(gate_.task());
    pool_->execute([] {});
    pool_->execute([] {});
    gate_.await_entry();
  }

  // The gate opens only after the destructor has begun, or is about to.
  void destroy_then_open_the_gate() {
    const std::jthread opener([this, pool = pool_.get(), was_shut_down = pool_->is_shutdown()] {
      if (!was_shut_down) eventually([&] { return pool->is_shutdown(); });
      gate_.open();
    });
    pool_.reset();
    EXPECT_EQ(terminations_, 1);
  }

  Gate gate_;
  std::function<void()> in_terminated_ = [] {};
  std::atomic<int> finished_ = 0;
  std::atomic<int> terminations_ = 0;
  std::unique_ptr<ThreadPoolExecutor> pool_;
};

TEST_F(Destruction, OfAnUnusedPool) {
  pool_.reset();
  EXPECT_EQ(terminations_, 1);
}

TEST_F(Destruction, WhileRunningFinishesTheQueueThroughAnInterruptAndKeepsTheFlag) {
  load();
  this_thread::interrupt();
  destroy_then_open_the_gate();
  EXPECT_EQ(finished_, 3);
  EXPECT_TRUE(this_thread::interrupted());
}

TEST_F(Destruction, AfterShutdown) {
  load();
  pool_->shutdown();
  ASSERT_EQ(pool_->get_run_state(), RunState::kShutdown);
  destroy_then_open_the_gate();
  EXPECT_EQ(finished_, 3);
}

TEST_F(Destruction, AfterShutdownNow) {
  load();
  EXPECT_EQ(pool_->shutdown_now().size(), 2U);
  ASSERT_EQ(pool_->get_run_state(), RunState::kStop);
  destroy_then_open_the_gate();
  EXPECT_EQ(finished_, 1);
}

TEST_F(Destruction, WhileTidying) {
  CountDownLatch shut_down(1);
  in_terminated_ = gate_.task();
  pool_->execute([&] { shut_down.await(); });
  pool_->shutdown();
  shut_down.count_down();
  gate_.await_entry();
  ASSERT_EQ(pool_->get_run_state(), RunState::kTidying);
  destroy_then_open_the_gate();
}

TEST_F(Destruction, AfterTermination) {
  pool_->execute([] {});
  pool_->shutdown();
  ASSERT_TRUE(pool_->await_termination(kForever));
  pool_.reset();
  EXPECT_EQ(terminations_, 1);
}

TEST_F(Destruction, InsideTheTerminatedHook) {
  in_terminated_ = [this] { pool_.reset(); };
  pool_->shutdown();
  EXPECT_EQ(terminations_, 1);
}

TEST_F(Destruction, ReportsAnExceptionFromTheTerminatedHook) {
  in_terminated_ = [] { throw std::runtime_error("from the hook"); };
  testing::internal::CaptureStderr();
  pool_.reset();
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("from the hook"));
}

TEST(DestructionOnAWorker, DoesNotDeadlockAndTheQueueIsStillRun) {
  Gate gate;
  auto pool = Executors::new_fixed_thread_pool(1);
  const Thread worker = pool->submit(Thread::current).get();
  pool->execute(gate.task());
  pool->execute([&] { pool.reset(); });
  const Future<int> later = pool->submit([] { return 1; });
  gate.open();
  EXPECT_EQ(later.get(), 1);
  EXPECT_TRUE(worker.join());
}

TEST(DestructionOfAPool, WaitsForUncaughtExceptionHandlers) {
  std::vector<int> handled(1);
  {
    ThreadPoolExecutor pool(
        {.thread_factory = named_thread_factory("w", [&](auto&, auto&) { ++handled[0]; })});
    pool.execute([] { throw std::runtime_error("boom"); });
  }
  EXPECT_EQ(handled[0], 1);
}

TEST(DestructionOfAPool, CancelsFuturesThatNoWorkerWillTakeEvenInsideWrappers) {
  auto pool = Executors::new_fixed_thread_pool(1, no_threads());
  ExecutorCompletionService<int> completions(*pool);
  const Future<int> plain = pool->submit([] { return 1; });
  const Future<int> wrapped = completions.submit([] { return 2; });
  pool.reset();
  EXPECT_THROW(plain.get(), CancellationException);
  EXPECT_TRUE(wrapped.is_cancelled());
  EXPECT_EQ(completions.take().ticket(), wrapped.ticket());
}

TEST(DestructionOfAPool, RunsTheWholeQueueThroughOneDyingWorkerAfterAnother) {
  for (int round = 0; round < 50; ++round) {
    std::atomic<int> runs = 0;
    {
      ThreadPoolExecutor pool({.thread_factory = named_thread_factory("w", [](auto&, auto&) {})});
      for (int i = 0; i < 8; ++i) pool.execute([&] { throw ++runs; });
    }
    ASSERT_EQ(runs, 8);
  }
}

TEST(DestructionOfAPool, EndsThoughAThreadNeverRanItsWorkerLoop) {
  auto pool =
      Executors::new_fixed_thread_pool(1, [](const Task&) { return ThreadSpec{.body = [] {}}; });
  const Future<void> first = pool->submit([] {});
  const Future<void> queued = pool->submit([] {});
  pool.reset();
  EXPECT_TRUE(first.is_cancelled());
  EXPECT_TRUE(queued.is_cancelled());
}

TEST(DestructionOfAScheduledPool, RunsWhatIsDueAndCancelsTheRest) {
  const auto captured = std::make_shared<int>();
  Gate gate;
  auto pool = Executors::new_scheduled_thread_pool(1);
  pool->set_remove_on_cancel_policy(true);
  pool->set_continue_existing_periodic_tasks_after_shutdown_policy(true);
  pool->execute(gate.task());
  const auto due = pool->schedule([] { return 1; }, 0s);
  const auto later = pool->schedule([captured] {}, 1h);
  const auto periodic = pool->schedule_at_fixed_rate([captured] {}, 0s, 1ms);
  const std::jthread opener([&] {
    eventually([&] { return later.is_cancelled(); });
    gate.open();
  });
  pool.reset();
  EXPECT_EQ(due.get(), 1);
  EXPECT_TRUE(periodic.is_cancelled());
  EXPECT_GT(later.get_delay(), Duration(59min));
  EXPECT_EQ(captured.use_count(), 1);
}

TEST(DestructionOnAWorker, OfAScheduledPoolStillRunsWhatIsDue) {
  Gate gate;
  auto pool = Executors::new_scheduled_thread_pool(1);
  pool->execute(gate.task());
  pool->execute([&] { pool.reset(); });
  const Future<int> later = pool->submit([] { return 1; });
  gate.open();
  EXPECT_EQ(later.get(), 1);
}

TEST(DestructionOfAPool, TerminatesItEvenIfNoWorkerRan) {
  const ThreadFactory idle_threads = [](const Task&) { return ThreadSpec{.body = [] {}}; };
  for (const ThreadFactory& factory : {no_threads(), idle_threads}) {
    int terminations = 0;
    ThreadPoolExecutor(
        {.thread_factory = factory, .hooks = {.terminated = [&] { ++terminations; }}})
        .execute([] {});
    EXPECT_EQ(terminations, 1);
  }
}

TEST(DestructionOfAPool, WaitsForAWorkerThatLeftBeforeTheLast) {
  Gate gate;
  std::atomic<bool> was_handled = false;
  std::jthread opener;
  {
    ThreadPoolExecutor pool({.thread_factory = named_thread_factory("w", [&](auto&, auto&) {
                               gate.task()();
                               was_handled = true;
                             })});
    pool.execute([] { throw std::runtime_error("boom"); });
    gate.await_entry();
    const Thread last = pool.submit(Thread::current).get();
    opener = std::jthread([&gate, last] {
      last.join();
      gate.open();
    });
  }
  EXPECT_TRUE(was_handled);
}

TEST(DestructionOfAPool, CancelsWhatIsQueuedAfterAFailedStart) {
  auto pool = Executors::new_fixed_thread_pool(1, [](Task loop) {
    return ThreadSpec{.body = std::move(loop), .stack_size = std::size_t{1} << 60};
  });
  EXPECT_THROW(pool->prestart_core_thread(), ThreadStartException);
  const FutureTask stranded([] {});
  pool->get_queue().put(stranded);
  pool->set_thread_factory(no_threads());
  pool.reset();
  EXPECT_TRUE(stranded.is_cancelled());
}

}  // namespace
}  // namespace juc
