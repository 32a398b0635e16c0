// Fails each allocation in turn, and each with all that follow it. A wrong library hangs or aborts.
#include <cstdlib>

#include "../support.hpp"

namespace {

std::atomic<long> allocations_left{-1};  // none fails while this is negative
std::atomic<bool> keeps_failing;
std::atomic<bool> has_failed;

void* allocate(std::size_t bytes, std::size_t alignment) {
  if ((has_failed && keeps_failing) || allocations_left-- == 0) {
    has_failed = true;
    throw std::bad_alloc();
  }
  return std::aligned_alloc(alignment, (bytes + alignment) / alignment * alignment);
}

}  // namespace

void* operator new(std::size_t bytes) { return allocate(bytes, alignof(std::max_align_t)); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return allocate(bytes, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t) noexcept { std::free(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { std::free(block); }

namespace juc {
namespace {

using Futures = std::vector<AnyFuture>;

template <class Action>
void despite_failure(Action action) {
  try {
    action();
  } catch (const std::bad_alloc&) {
    // Ignored: the caller was told, and the pool must still be sound.
  }
}

// `use` runs on a thread that juc has never seen. Each future that it keeps must be done in the
// end.
template <class Use>
void with_each_allocation_failing(Use use) {
  testing::internal::CaptureStderr();  // workers that die say so
  for (const bool for_good : {false, true}) {
    for (long number = 0;; ++number) {
      bool reached = false;
      Futures futures;
      futures.reserve(1000);
      std::jthread([&] {
        keeps_failing = for_good;
        allocations_left = number;
        despite_failure([&] { use(futures); });
        allocations_left = -1;
        reached = has_failed.exchange(false);
      }).join();
      for (const AnyFuture& future : futures)
        EXPECT_TRUE(future.is_done()) << "allocation " << number;
      if (!reached) break;
    }
  }
  testing::internal::GetCapturedStderr();
}

void sleep_until_interrupted() { this_thread::sleep(kForever); }

template <class Queue, auto... arguments>
void use_a_pool(Futures& futures) {
  ThreadPoolExecutor pool({.core_pool_size = 2, .queue = std::make_unique<Queue>(arguments...)});
  for (int i = 0; i < 2; ++i)
    despite_failure([&] { futures.push_back(pool.submit(sleep_until_interrupted)); });
  for (int i = 0; i < 60; ++i) despite_failure([&] { futures.push_back(pool.submit([] {})); });
  despite_failure([&] { pool.purge(); });
  for (const Task& task : pool.shutdown_now()) task.future()->cancel(false);
}

TEST(OutOfMemory, APoolCanBeStoppedAndDestroyed) {
  with_each_allocation_failing(use_a_pool<LinkedBlockingQueue>);
  with_each_allocation_failing(use_a_pool<ArrayBlockingQueue, 100, true>);
  with_each_allocation_failing(use_a_pool<PriorityBlockingQueue>);
}

TEST(OutOfMemory, AGracefulStopCancelsWhatItCannotList) {
  with_each_allocation_failing([](Futures& futures) {
    ThreadPoolExecutor pool({.thread_factory = no_threads()});
    for (int i = 0; i < 5; ++i) despite_failure([&] { futures.push_back(pool.submit([] {})); });
    pool.stop_gracefully(0s);
    if (!std::ranges::all_of(futures, &AnyFuture::is_cancelled)) std::abort();
  });
}

TEST(OutOfMemory, SoDoesOneOfAScheduledPoolThatIsHidden) {
  for (const int count : {1, 5}) {
    with_each_allocation_failing([count](Futures& futures) {
      const auto timers = Executors::new_single_thread_scheduled_executor(no_threads());
      for (int i = 0; i < count; ++i)
        despite_failure([&] { futures.push_back(timers->schedule([] {}, 1h)); });
      const bool terminated = timers->stop_gracefully(0s).terminated;
      if (!terminated || !std::ranges::all_of(futures, &AnyFuture::is_cancelled)) std::abort();
    });
  }
}

TEST(OutOfMemory, ShutdownNowSaysThatItHasNoList) {
  ThreadPoolExecutor pool({.thread_factory = no_threads()});
  pool.execute([] {});
  testing::internal::CaptureStderr();
  keeps_failing = false;
  allocations_left = 0;
  const bool is_empty = pool.shutdown_now().empty();
  has_failed = false;
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("no memory for its list"));
  EXPECT_TRUE(is_empty);
}

TEST(OutOfMemory, ADestructorDoesNotWaitBehindTimers) {
  with_each_allocation_failing([](Futures& futures) {
    ScheduledThreadPoolExecutor timers({.core_pool_size = 2});
    for (int i = 0; i < 10; ++i) {
      despite_failure([&] { futures.push_back(timers.schedule([] {}, 1h)); });
      despite_failure([&] { futures.push_back(timers.schedule_at_fixed_rate([] {}, 0s, 1h)); });
    }
  });
}

TEST(OutOfMemory, AWorkerThatDiesIsNotCounted) {
  with_each_allocation_failing([](Futures&) {
    ThreadPoolExecutor pool({});
    for (int i = 0; i < 3; ++i) despite_failure([&] { pool.execute([] { throw 1; }); });
    pool.shutdown_now();
    eventually([&] { return pool.is_terminated(); });
    if (pool.get_worker_count() != 0) std::abort();
    // As in Java, a dying worker stops holding up termination before it stops counting as active.
    eventually([&] { return pool.get_active_count() == 0; });
  });
}

TEST(OutOfMemory, InvokeAnyStillLearnsOfItsWinner) {
  with_each_allocation_failing([](Futures&) {
    ThreadPoolExecutor pool({.core_pool_size = 2});
    const auto task = [] { return 1; };
    if (pool.invoke_any(std::array{task, task}) != 1) std::abort();
  });
}

}  // namespace
}  // namespace juc
