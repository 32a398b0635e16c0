// What a service needs around its pools: context, a test clock, diagnostics and typed queues.
#include <sstream>

#include "support.hpp"

namespace juc {
namespace {

thread_local std::string context;

Task carrying_context(Task task) {
  return [task = std::move(task), carried = context]() mutable {
    std::swap(context, carried);
    task();
    std::swap(context, carried);
  };
}

TEST(Decorator, CarriesContextOnEveryKindOfPool) {
  std::vector<std::unique_ptr<ExecutorService>> pools;
  pools.push_back(Executors::new_fixed_thread_pool(1, default_thread_factory(), carrying_context));
  pools.push_back(Executors::new_cached_thread_pool(default_thread_factory(), carrying_context));
  pools.push_back(
      Executors::new_scheduled_thread_pool(1, default_thread_factory(), carrying_context));
  pools.push_back(
      Executors::new_single_thread_executor(default_thread_factory(), carrying_context));
  pools.push_back(
      Executors::new_single_thread_scheduled_executor(default_thread_factory(), carrying_context));
  context = "order-7";
  const auto read = [] { return context; };
  for (const auto& pool : pools) {
    EXPECT_EQ(pool->submit(read).get(), "order-7");
    EXPECT_EQ(supply_async(read, pool).join(), "order-7");
  }
}

TEST(Decorator, APeriodicTaskKeepsItsContextForEveryRun) {
  ScheduledThreadPoolExecutor pool({.core_pool_size = 2, .task_decorator = carrying_context});
  const LinkedBlockingQueueOf<std::string> seen;
  context = "heartbeat";
  const auto series = pool.schedule_at_fixed_rate([seen] { seen.put(context); }, 0s, 1us);
  for (int run = 0; run < 200; ++run) ASSERT_EQ(seen.take(), "heartbeat");
  EXPECT_TRUE(series.cancel(false));
}

TEST(Decorator, KeepsIdentityAndIsAppliedOnceToATaskThatIsOfferedAgain) {
  int calls = 0;
  ThreadPoolExecutor pool({.queue = std::make_unique<ArrayBlockingQueue>(1),
                           .thread_factory = no_threads(),
                           .handler = DiscardOldestPolicy(),
                           .task_decorator = [&calls](Task task) {
                             ++calls;
                             return carrying_context(std::move(task));
                           }});
  pool.execute([] {});
  const auto future = pool.submit(labelled({.id = 5}, [] {}));
  EXPECT_EQ(calls, 2);
  EXPECT_EQ(pool.get_queue().peek()->label.id, 5);
  EXPECT_EQ(pool.get_queue().peek()->future->ticket(), future.ticket());
  EXPECT_TRUE(pool.remove(future));
}

struct WrappingPool final : ThreadPoolExecutor {
  explicit WrappingPool(TaskDecorator how)
      : ThreadPoolExecutor({.thread_factory = no_threads()}), wrap(std::move(how)) {}
  void execute(Task task) override { ThreadPoolExecutor::execute(wrap(std::move(task))); }

  TaskDecorator wrap;
};

TEST(Decorator, NoWayOfWrappingHidesAFutureOrAStageFromAGracefulStop) {
  const auto behind_a_pointer = [](Task task) -> Task {
    return [shared = std::make_shared<Task>(std::move(task))] { (*shared)(); };
  };
  for (const TaskDecorator& wrap : std::vector<TaskDecorator>{
           carrying_context,
           [](Task task) { return carrying_context(carrying_context(std::move(task))); },
           [&](Task task) { return decorated(std::move(task), behind_a_pointer); }}) {
    WrappingPool pool(wrap);
    const auto future = pool.submit([] {});
    const auto stage = run_async([] {}, pool);
    const StopResult result = pool.stop_gracefully(0s);
    EXPECT_EQ(result.never_started.size(), 2U);
    EXPECT_TRUE(future.is_cancelled());
    EXPECT_TRUE(stage.is_cancelled());
  }
}

TEST(Manual, RunsTimersAtTheirOwnTimesInOrder) {
  ManualExecutor clock;
  std::vector<Duration> runs;
  const auto note = [&] { runs.push_back(clock.now()); };
  const auto series = clock.schedule_at_fixed_rate(note, 1s, 2s);
  const auto once = clock.schedule(note, 4s);
  clock.execute([&] { clock.execute(note); });
  EXPECT_TRUE(clock.run_next());
  EXPECT_TRUE(runs.empty());
  EXPECT_EQ(clock.advance(6s), 5);
  EXPECT_THAT(runs, ElementsAre(0s, 1s, 3s, 4s, 5s));
  EXPECT_EQ(series.get_delay(), 1s);
  EXPECT_EQ(clock.now(), 6s);
  series.cancel(false);
  EXPECT_EQ(clock.get_queue_size(), 0);
  EXPECT_FALSE(clock.run_next());
}

TEST(Manual, StopsAsAPoolDoes) {
  ManualExecutor clock;
  const auto series = clock.schedule_with_fixed_delay([] {}, 1s, 1s);
  const auto soon = clock.schedule([] { return 1; }, 1s);
  const auto late = clock.schedule([] {}, 1h);
  EXPECT_TRUE(clock.stop_gracefully(2s).terminated);
  EXPECT_TRUE(series.is_cancelled());
  EXPECT_EQ(soon.get(), 1);
  EXPECT_TRUE(late.is_cancelled());
  EXPECT_THROW(clock.execute([] {}), RejectedExecutionException);
}

TEST(Manual, LetsAnExceptionOutAndCancelsWhatIsLeftAtItsEnd) {
  std::optional<ManualExecutor> executor(std::in_place);
  executor->execute([] { throw std::domain_error("no"); });
  const auto left = run_async([] {}, *executor);
  EXPECT_THROW(executor->run_until_idle(), std::domain_error);
  executor.reset();
  EXPECT_TRUE(left.is_cancelled());
}

TEST(Diagnostics, APoolAndItsRejectionsGiveItsNameStateAndCounts) {
  Gate gate;
  ThreadPoolExecutor pool({.queue = std::make_unique<ArrayBlockingQueue>(1),
                           .thread_factory = named_thread_factory("orders")});
  pool.execute(gate.task());
  gate.await_entry();
  pool.execute([] {});
  const std::string busy =
      "orders[Running, pool size = 1, active threads = 1, queued tasks = 1, completed tasks = 0]";
  EXPECT_EQ((std::ostringstream() << pool).str(), busy);
  EXPECT_THAT([&] { pool.execute([] {}); },
              testing::ThrowsMessage<RejectedExecutionException>(testing::EndsWith(busy)));
  EXPECT_EQ(pool.get_statistics().task_count, 2);
  gate.open();
  pool.stop_gracefully(kForever);
  EXPECT_THAT(pool.to_string(), testing::HasSubstr("[Terminated, pool size = 0, "));
  EXPECT_EQ(pool.get_statistics().completed_task_count, 2);
}

TEST(Diagnostics, AnExceptionNamesAndNestsItsCause) {
  const auto cause = std::make_exception_ptr(std::domain_error("no stock"));
  const ExecutionException outer(std::make_exception_ptr(CompletionException(cause)));
  EXPECT_STREQ(outer.what(), "std::domain_error: no stock");
  EXPECT_THROW(std::rethrow_if_nested(outer), CompletionException);
  EXPECT_EQ(report_of(std::make_exception_ptr(outer)),
            "juc::ExecutionException: std::domain_error: no stock\n"
            "Caused by: juc::CompletionException: std::domain_error: no stock\n"
            "Caused by: std::domain_error: no stock");
  EXPECT_EQ(unwrapped(outer.get_cause()), cause);
  EXPECT_STREQ(exception_cast<std::logic_error>(cause)->what(), "no stock");
  EXPECT_EQ(exception_cast<std::runtime_error>(cause), nullptr);
  EXPECT_EQ(report_of(std::make_exception_ptr(3)), "int");
}

TEST(Permits, TheFirstWaiterHoldsUpTheRestUntilItIsServedOrGivesUp) {
  Semaphore semaphore(2);
  const Thread greedy =
      Thread::start({.body = [&] { EXPECT_THROW(semaphore.acquire(3), InterruptedException); }});
  eventually([&] { return !semaphore.try_acquire(0, 0s); });
  const Thread modest = Thread::start({.body = [&] { semaphore.acquire(2); }});
  EXPECT_EQ(semaphore.available_permits(), 2);
  greedy.interrupt();
  greedy.join();
  modest.join();
  semaphore.release(5);
  EXPECT_FALSE(semaphore.try_acquire(6));
  EXPECT_EQ(semaphore.drain_permits(), 5);
  EXPECT_THROW(semaphore.release(-1), IllegalArgumentException);
}

TEST(TypedQueue, ARefusedElementStaysWithTheCaller) {
  const ArrayBlockingQueueOf<std::unique_ptr<int>> queue(1);
  queue.put(std::make_unique<int>(1));
  auto second = std::make_unique<int>(2);
  // NOLINTBEGIN(bugprone-use-after-move): that is the point.
  EXPECT_FALSE(queue.offer(std::move(second)));
  this_thread::interrupt();
  EXPECT_THROW(queue.offer_for(std::move(second), 1h), InterruptedException);
  EXPECT_EQ(*queue.take(), 1);
  EXPECT_TRUE(queue.offer(std::move(second)));
  // NOLINTEND(bugprone-use-after-move)
  EXPECT_EQ(**queue.poll(), 2);
  EXPECT_FALSE(queue.poll_for(1ms));
}

TEST(TypedQueue, APriorityQueueIsStable) {
  const auto shorter = [](const std::string& a, const std::string& b) {
    return a.size() < b.size();
  };
  const PriorityBlockingQueueOf<std::string, decltype(shorter)> queue(shorter);
  for (const char* word : {"ccc", "b", "zz", "a", "yy"}) queue.put(word);
  EXPECT_EQ(queue.peek(), "b");
  EXPECT_TRUE(queue.remove("zz"));
  EXPECT_EQ(queue.take(), "b");
  queue.put("c");
  EXPECT_THAT(queue.snapshot(2), ElementsAre("a", "c"));
  EXPECT_THAT(queue.drain(), ElementsAre("a", "c", "yy", "ccc"));
}

TEST(TypedQueue, ASynchronousQueueHandsOver) {
  const SynchronousQueueOf<int> queue;
  EXPECT_FALSE(queue.offer(1));
  const std::jthread giver([queue] { queue.put(2); });
  EXPECT_EQ(queue.take(), 2);
}

TEST(TypedQueue, ServesACompletionServiceThatItOutlives) {
  ManualExecutor executor;
  const ArrayBlockingQueueOf<Future<int>> finished(1);
  ExecutorCompletionService<int>(executor, finished).submit([] { return 1; });
  ExecutorCompletionService<int> service(executor, finished);
  service.submit([] { return 2; });
  EXPECT_THROW(executor.run_until_idle(), IllegalStateException);
  EXPECT_EQ(service.take().get(), 1);
  EXPECT_TRUE(finished.is_empty());
}

}  // namespace
}  // namespace juc
