// juc in a process that cancels threads, forks, and loads and unloads it.
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "support.hpp"

namespace juc {
namespace {

TEST(Guest, ATaskMayEndItsThread) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer is not told when pthread_cancel unwinds a stack";
#endif
  std::atomic<int> told = 0;
  ThreadPoolExecutor pool(
      {.hooks = {.after_execute = [&](auto&, auto& thrown) { told += thrown ? 1 : 0; }}});
  pool.execute([] { pthread_exit(nullptr); });
  const Future<void> cancelled = pool.submit([] {
    pthread_cancel(pthread_self());
    this_thread::sleep(1ms);
  });
  EXPECT_THAT([&] { cancelled.get(); },
              testing::ThrowsMessage<ExecutionException>(testing::HasSubstr("pthread_cancel")));
  EXPECT_EQ(pool.submit([] { return 7; }).get(), 7);
  EXPECT_EQ(told, 2);
  EXPECT_EQ(pool.get_pool_size(), 1);
}

TEST(Guest, APeriodicTaskThatEndsItsThreadFails) {
  ScheduledThreadPoolExecutor timers({});
  EXPECT_THROW(timers.schedule_at_fixed_rate([] { pthread_exit(nullptr); }, 0s, 1h).get(),
               ExecutionException);
  EXPECT_EQ(timers.schedule([] { return 7; }, 0s).get(), 7);
}

TEST(Guest, AFactoryThatEndsItsCallersThreadLeavesNoWorkerCounted) {
  ThreadPoolExecutor pool(
      {.thread_factory = [](const Task&) -> std::optional<ThreadSpec> { pthread_exit(nullptr); }});
  Thread::start({.body = [&] { pool.execute([] {}); }}).join();
  EXPECT_EQ(pool.get_worker_count(), 0);
}

TEST(Guest, AThreadHasTheSystemsStackByDefault) {
  const auto stack_size = [] {
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    std::size_t bytes = 0;
    pthread_attr_getstacksize(&attributes, &bytes);
    pthread_attr_destroy(&attributes);
    return bytes;
  };
  std::size_t usual = 0;
  std::jthread([&] { usual = stack_size(); }).join();
  // glibc may reuse a somewhat larger one.
  EXPECT_GE(ThreadPoolExecutor({}).submit(stack_size).get(), usual / 4);
}

TEST(Guest, ASmallStackIsRoundedUp) {
  for (const std::size_t bytes : {1, 4096, 16'384, 20'001}) {
    std::string caught;
    const auto note = [&](const Thread&, const std::exception_ptr& thrown) {
      caught = message_of(thrown);
    };
    const auto use_the_stack = [] {
      std::array<volatile char, 64 << 10> used;
      for (volatile char& byte : used) byte = 1;
      throw IllegalStateException("deep");
    };
    Thread::start({.body = use_the_stack, .uncaught_exception_handler = note, .stack_size = bytes})
        .join();
    EXPECT_EQ(caught, "deep");
  }
}

template <class Action>
bool is_rejected(Action action) {
  try {
    action();
    return false;
  } catch (const RejectedExecutionException&) {
    return true;
  }
}

// The child's exit status.
template <class Body>
int in_a_child(Body body) {
  const pid_t child = fork();
  if (child == 0) _exit(body());
  int status = -1;
  if (child > 0) waitpid(child, &status, 0);
  return status;
}

TEST(Guest, AnInheritedPoolRejectsWorkAndCanBeDestroyed) {
  auto pool = std::make_unique<ThreadPoolExecutor>(
      PoolOptions{.core_pool_size = 2, .handler = CallerRunsPolicy()});
  auto timers = Executors::new_single_thread_scheduled_executor();
  const auto heartbeat = timers->schedule_at_fixed_rate([] {}, 0s, 1ms);
  // Some forks catch this thread with one of the pool's locks.
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) pool->submit([&] { return pool->get_task_count(); }).get();
  });
  const Thread worker = pool->submit([] { return Thread::current(); }).get();
  const auto child = [&] {
    Task offered = [] {};
    const bool is_right =
        !pool->get_queue().offer(offered) && is_rejected([&] { pool->execute([] {}); }) &&
        is_rejected([&] { timers->schedule([] {}, 0s); }) &&
        is_rejected([&] { pool->get_queue().put([] {}); }) && pool->shutdown_now().empty() &&
        pool->await_termination(1h) && pool->get_pool_size() == 0 &&
        pool->get_worker_count() == 0 && pool->get_queue().is_empty() && worker.join();
    pool.reset();
    timers.reset();
    return is_right ? 0 : 1;
  };
  for (int i = 0; i < 20; ++i) EXPECT_EQ(in_a_child(child), 0);
  EXPECT_EQ(pool->submit([] { return 7; }).get(), 7);
}

TEST(Guest, APoolThatHadNoThreadYetWorksAfterAFork) {
  ThreadPoolExecutor pool({});
  EXPECT_EQ(in_a_child([&] { return pool.submit([] { return 0; }).get(); }), 0);
}

TEST(Guest, AThreadWithAStackSizeStartsAfterAForkThatCaughtTheLoaderBusy) {
#if defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "ThreadSanitizer allows no new thread after a fork of several threads";
#endif
  std::array<CountDownLatch, 2> latches{CountDownLatch(1), CountDownLatch(1)};
  const std::jthread lister([&] {
    const auto hold_the_lock = [](dl_phdr_info*, std::size_t, void* both) {
      static_cast<CountDownLatch*>(both)[0].count_down();
      static_cast<CountDownLatch*>(both)[1].await();
      return 1;
    };
    dl_iterate_phdr(hold_the_lock, latches.data());
  });
  latches[0].await();
  EXPECT_EQ(
      in_a_child([] { return !Thread::start({.body = [] {}, .stack_size = 200'000}).join(); }), 0);
  latches[1].count_down();
}

#ifdef JUC_PLUG_IN
class PlugIn {
 public:
  PlugIn() = default;
  PlugIn(const PlugIn&) = delete;
  ~PlugIn() { dlclose(handle_); }

  template <class Result>
  Result call(const char* name) const {
    return reinterpret_cast<Result (*)()>(dlsym(handle_, name))();
  }

  static bool is_loaded() { return dlopen(JUC_PLUG_IN, RTLD_NOW | RTLD_NOLOAD) != nullptr; }

 private:
  void* handle_ = dlopen(JUC_PLUG_IN, RTLD_NOW);
};

TEST(Guest, APlugInMayUsePoolsAsItLoadsAndUnloadsAndItsCallersMayOutliveIt) {
  for (int i = 0; i < 20; ++i) {
    CountDownLatch has_called(1);
    CountDownLatch is_unloaded(1);
    std::optional<PlugIn> plug_in(std::in_place);
    const std::jthread caller([&] {
      EXPECT_EQ(plug_in->call<int>("answer"), 42);
      has_called.count_down();
      is_unloaded.await();
    });
    has_called.await();
    plug_in.reset();
    EXPECT_FALSE(PlugIn::is_loaded());
    is_unloaded.count_down();
  }
}

TEST(Guest, TwoCopiesOfTheLibraryIssueDifferentTickets) {
  const Ticket first = *PlugIn().call<const Ticket*>("first_ticket");
  const Ticket second = *PlugIn().call<const Ticket*>("first_ticket");
  EXPECT_NE(first, second);
}
#endif

}  // namespace
}  // namespace juc
