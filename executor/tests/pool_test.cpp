// What scenarios cannot show, and where the pool differs from Java's on purpose.
#include "support.hpp"

namespace juc {
namespace {

TEST(Pool, SizesPastTheWorkerLimitActAsThatLimit) {
  ThreadPoolExecutor pool({.core_pool_size = 1 << 29, .maximum_pool_size = 1 << 30});
  pool.submit([] {}).get();
  pool.submit([] {}).get();
  EXPECT_EQ(pool.get_pool_size(), 2);
  EXPECT_EQ(pool.get_core_pool_size(), 1 << 29);
}

TEST(Pool, DiscardOldestDropsTheNewTaskWhenThereIsNothingElseToDrop) {
  Gate gate;
  ThreadPoolExecutor pool(
      {.queue = std::make_unique<SynchronousQueue>(), .handler = DiscardOldestPolicy()});
  pool.execute(gate.task());
  const Future<void> dropped = pool.submit([] {});
  gate.open();
  pool.shutdown();
  pool.await_termination(kForever);
  EXPECT_FALSE(dropped.is_done());
}

TEST(Pool, SubmitKeepsPriorityAndEqualTasksKeepTheirOrder) {
  Gate gate;
  std::vector<int> order;
  {
    ThreadPoolExecutor pool({.queue = std::make_unique<PriorityBlockingQueue>()});
    pool.execute(gate.task());
    for (int i = 1; i <= 6; ++i) {
      pool.submit(labelled({.priority = i == 6 ? 0 : 1}, [&order, i] { order.push_back(i); }));
    }
    gate.open();
  }
  EXPECT_THAT(order, ElementsAre(6, 1, 2, 3, 4, 5));
}

// A worker whose thread is held just short of the worker loop.
ThreadFactory held_by(Gate& gate) {
  return [&gate](Task loop) {
    return ThreadSpec{.body = [wait = gate.task(), loop = std::move(loop)]() mutable {
      wait();
      loop();
    }};
  };
}

TEST(Pool, AWorkerIsActiveFromItsCreation) {
  Gate gate;
  ThreadPoolExecutor pool({.thread_factory = held_by(gate)});
  pool.prestart_core_thread();
  gate.await_entry();
  EXPECT_EQ(pool.get_active_count(), 1);
  gate.open();
  eventually([&] { return pool.get_active_count() == 0; });
}

TEST(Pool, ATaskHoldsItsSlotUntilAWorkerTakesIt) {
  Gate gate;
  ThreadPoolExecutor pool(
      {.queue = std::make_unique<ArrayBlockingQueue>(1), .thread_factory = held_by(gate)});
  pool.prestart_core_thread();
  pool.execute([] {});
  EXPECT_THROW(pool.execute([] {}), RejectedExecutionException);
  gate.open();
}

TEST(Pool, TryExecuteLeavesARefusedTaskWithTheCaller) {
  ThreadPoolExecutor pool({});
  ScheduledThreadPoolExecutor timers({});
  for (ThreadPoolExecutor* executor : {&pool, static_cast<ThreadPoolExecutor*>(&timers)}) {
    const FutureTask accepted([] { return 1; });
    Task task = accepted;
    EXPECT_TRUE(executor->try_execute(task));
    EXPECT_EQ(accepted.get(), 1);
    executor->shutdown();
    task = numbered(2);
    EXPECT_FALSE(executor->try_execute(task));
    EXPECT_EQ(task.label().id, 2);
  }
}

TEST(Pool, GivesBackItsFactoryAndHandler) {
  const ThreadPoolExecutor pool(
      {.thread_factory = named_thread_factory("mine"), .handler = DiscardPolicy()});
  EXPECT_EQ(pool.get_thread_factory()([] {})->name, "mine-1");
  EXPECT_NE(pool.get_rejected_execution_handler().target<DiscardPolicy>(), nullptr);
}

TEST(Pool, AQueueThatThrowsAtAWorkerCostsOnlyThatWorker) {
  struct Faulty : LinkedBlockingQueue {
    Task poll_for(Duration timeout) override {
      if (!failed.exchange(true)) throw std::runtime_error("faulty");
      return LinkedBlockingQueue::poll_for(timeout);
    }
    std::atomic<bool> failed = false;
  };
  CountDownLatch died(1);
  ThreadPoolExecutor pool(
      {.queue = std::make_unique<Faulty>(),
       .thread_factory = named_thread_factory("w", [&](auto&, auto&) { died.count_down(); })});
  pool.prestart_core_thread();
  died.await();
  EXPECT_EQ(pool.submit([] { return Thread::current().get_name(); }).get(), "w-2");
}

TEST(Executors, TheSingleThreadOnesHideTheirPool) {
  const auto single = Executors::new_single_thread_executor();
  const auto scheduled = Executors::new_single_thread_scheduled_executor();
  EXPECT_EQ(dynamic_cast<ThreadPoolExecutor*>(single.get()), nullptr);
  EXPECT_EQ(dynamic_cast<ThreadPoolExecutor*>(scheduled.get()), nullptr);
  EXPECT_EQ(Executors::new_scheduled_thread_pool(3)->get_core_pool_size(), 3);
}

TEST(Pool, ARejectionSaysWhy) {
  ThreadPoolExecutor pool(
      {.queue = std::make_unique<SynchronousQueue>(), .thread_factory = no_threads()});
  const auto says = [](const char* why) {
    return testing::ThrowsMessage<RejectedExecutionException>(testing::HasSubstr(why));
  };
  EXPECT_THAT([&] { pool.execute([] {}); }, says("[Running, pool size = 0,"));
  pool.shutdown();
  EXPECT_THAT([&] { pool.execute([] {}); }, says("[Terminated,"));
}

TEST(Pool, InvokeAnyReportsTheCancellationOfItsLastTask) {
  // The second thread is asked for once the task is queued for good.
  CountDownLatch queued(2);
  ThreadPoolExecutor pool({.thread_factory = [&](const Task&) {
    queued.count_down();
    return std::nullopt;
  }});
  const std::jthread stopper([&] {
    queued.await();
    pool.stop_gracefully(0s);
  });
  try {
    pool.invoke_any(std::array{[] { return 1; }});
    ADD_FAILURE() << "it returned";
  } catch (const ExecutionException& failure) {
    ASSERT_TRUE(failure.get_cause());
    EXPECT_THROW(std::rethrow_exception(failure.get_cause()), CancellationException);
  }
}

}  // namespace
}  // namespace juc
