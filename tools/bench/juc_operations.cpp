// The calls that a service may make in a loop, beside `execute` and `submit`. `parameter` is the
// size. A workload named bare_X is the floor under X: what C++ itself charges.
#include <mutex>

#include "tools/bench/juc_peer.hpp"

namespace bench {
namespace {

// Its one worker is held, so its tasks stay queued.
struct StalledPool : juc::ThreadPoolExecutor {
  explicit StalledPool(std::size_t tasks = 0, int capacity = juc::BlockingQueue::kUnbounded)
      : ThreadPoolExecutor(
            {.core_pool_size = 1, .queue = std::make_unique<juc::LinkedBlockingQueue>(capacity)}) {
    execute([this] { go.await_uninterruptibly(); });
    for (std::size_t i = 0; i < tasks; ++i) execute([] {});
  }
  ~StalledPool() override {
    go.count_down();
    close();
  }

  juc::CountDownLatch go{1};
};

[[gnu::noinline]] void fail() { throw juc::IllegalStateException("failed"); }

template <class Exception, class Action>
void expect_throw(Action action) {
  try {
    action();
  } catch (const Exception&) {
    return;
  }
  require(false, "it throws");
}

Result rejected(const Request& request) {
  StalledPool full(1, 1);
  return each_of(request.count, [&](std::size_t) {
    expect_throw<juc::RejectedExecutionException>([&] { full.execute([] {}); });
  });
}

Result refused(const Request& request) {
  StalledPool full(1, 1);
  return each_of(request.count, [&](std::size_t) {
    juc::Task task = [] {};
    require(!full.try_execute(task), "the pool is full");
  });
}

// `parameter` throws in a row.
Result bare_throws(const Request& request) {
  return each_of(request.count, [&](std::size_t) {
    for (int i = 0; i < request.parameter; ++i) expect_throw<juc::IllegalStateException>(fail);
  });
}

Result failing_task(const Request& request) {
  return each_of(request.count, [](std::size_t) {
    const juc::FutureTask task([] { fail(); });
    task();
    expect_throw<juc::ExecutionException>([&] { task.get(); });
  });
}

Result failing_tasks_on_a_pool(const Request& request) {
  JucPool pool(request.workers);
  return in_rounds(request, [&](std::size_t size) {
    return nanos_of([&] {
      std::vector<juc::Future<void>> futures;
      futures.reserve(size);
      for (std::size_t i = 0; i < size; ++i) futures.push_back(pool.submit([] { fail(); }));
      for (const auto& future : futures)
        expect_throw<juc::ExecutionException>([&] { future.get(); });
    });
  });
}

Result reading_a_failure(const Request& request) {
  const juc::FutureTask task([] { fail(); });
  task();
  return each_of(request.count, [&](std::size_t) {
    require(juc::exception_cast<juc::IllegalStateException>(task.await_failure()) != nullptr,
            "it failed");
  });
}

Result shutdown_now(const Request& request) {
  return in_rounds(request, [](std::size_t size) {
    StalledPool pool(size);
    std::vector<juc::Task> tasks;
    const double time = nanos_of([&] { tasks = pool.shutdown_now(); });
    require(tasks.size() == size, "every task came back");
    return time;
  });
}

Result bare_copy(const Request& request) {
  return in_rounds(request, [](std::size_t size) {
    using Bytes = std::array<char, sizeof(juc::Task)>;
    const std::vector<Bytes> tasks(size);
    std::vector<Bytes> copy;
    const double time = nanos_of([&] { copy = tasks; });
    keep(copy.data());
    return time;
  });
}

Result drain(const Request& request) {
  StalledPool pool;
  return in_rounds(request, [&](std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) pool.execute([] {});
    std::vector<juc::Task> tasks;
    const double time = nanos_of([&] { tasks = pool.get_queue().drain(size); });
    require(tasks.size() == size, "every task came back");
    return time;
  });
}

// The task in the middle goes to the end.
Result remove_from_the_middle(const Request& request) {
  StalledPool pool;
  const auto add = [&pool] {
    juc::Task task = [] {};
    const juc::Ticket ticket = task.ticket();
    pool.execute(std::move(task));
    return ticket;
  };
  std::vector<juc::Ticket> second_half(request.parameter / 2);
  for (std::size_t i = 0; i < second_half.size(); ++i) add();
  std::ranges::generate(second_half, add);
  return each_of(request.count, [&](std::size_t i) {
    juc::Ticket& middle = second_half[i % second_half.size()];
    require(pool.remove(middle), "it was queued");
    middle = add();
  });
}

Result purge(const Request& request) {
  StalledPool pool;
  return in_rounds(request, [&](std::size_t size) {
    std::vector<juc::Future<void>> futures;
    futures.reserve(size);
    for (std::size_t i = 0; i < size; ++i) futures.push_back(pool.submit([] {}));
    const double time = nanos_of([&] {
      for (std::size_t i = 0; i < size; i += 2) futures[i].cancel(false);
      pool.purge();
    });
    require(pool.get_queue().drain(size).size() == size / 2, "half are left");
    return time;
  });
}

Result replace_timeouts(const Request& request) {
  juc::ScheduledThreadPoolExecutor pool({.core_pool_size = 1});
  pool.set_remove_on_cancel_policy(true);
  const auto timeout = [&pool] { return pool.schedule([] {}, 30s); };
  std::vector<juc::ScheduledFuture<void>> open;
  std::generate_n(std::back_inserter(open), request.parameter, timeout);
  return each_of(request.count, [&](std::size_t i) {
    auto& oldest = open[i % open.size()];
    require(oldest.cancel(false), "it was open");
    oldest = timeout();
  });
}

Result periodic_runs(const Request& request) {
  juc::CountDownLatch runs(static_cast<int>(request.count));
  juc::ScheduledThreadPoolExecutor pool({.core_pool_size = 1});
  return each_of(
      1,
      [&](std::size_t) {
        for (int i = 0; i < request.parameter; ++i)
          pool.schedule_at_fixed_rate([&] { runs.count_down(); }, 0s, 1ns);
        runs.await();
      },
      request.count);
}

Result completion_service(const Request& request) {
  JucPool pool(request.workers);
  juc::ExecutorCompletionService<std::size_t> service(pool);
  return in_rounds(request, [&](std::size_t size) {
    return nanos_of([&] {
      for (std::size_t i = 0; i < size; ++i) service.submit([] { return std::size_t{1}; });
      for (std::size_t i = 0; i < size; ++i) require(service.take().get() == 1, "it has its value");
    });
  });
}

Result invoke_any(const Request& request) {
  JucPool pool(request.workers);
  const auto one = [] { return 1; };
  return each_of(request.count, [&](std::size_t) {
    require(pool.invoke_any(std::vector(request.parameter, one)) == 1, "one succeeded");
  });
}

Result decorated_tasks(const Request& request) {
  static thread_local int context = 1;
  juc::ThreadPoolExecutor pool(
      {.core_pool_size = request.workers, .task_decorator = [](juc::Task task) {
         return [task = std::move(task), carried = context]() mutable {
           context = carried;
           task();
         };
       }});
  return tiny_tasks(pool, request);
}

// Each of `producers` threads does its share of `count` operations.
template <class Operation>
Result on_threads(const Request& request, Operation operation) {
  return each_of(
      1,
      [&](std::size_t) {
        std::vector<std::jthread> threads;
        threads.reserve(request.producers);
        for (int thread = 0; thread < request.producers; ++thread) {
          threads.emplace_back([&, thread] {
            for (std::size_t i = 0; i < request.count / request.producers; ++i) operation(thread);
          });
        }
      },
      request.count);
}

Result semaphore(const Request& request) {
  juc::Semaphore permits(request.parameter);
  return on_threads(request, [&](int) {
    permits.acquire();
    permits.release();
  });
}

// `parameter` of them in a row.
Result bare_compare_and_swap(const Request& request) {
  std::atomic<std::int64_t> word{0};
  return each_of(request.count, [&](std::size_t) {
    for (int i = 0; i < request.parameter; ++i) {
      std::int64_t seen = word.load();
      word.compare_exchange_strong(seen, seen + 1);
    }
  });
}

Result latch(const Request& request) {
  juc::CountDownLatch count(static_cast<int>(request.count));
  return on_threads(request, [&](int) { count.count_down(); });
}

Result condition(const Request& request) {
  std::mutex mutex;
  juc::Condition changed;
  int turn = 0;
  return on_threads(request, [&](int thread) {
    std::unique_lock lock(mutex);
    while (turn != thread) changed.await(lock);
    turn = 1 - thread;
    changed.signal();
  });
}

// One thread gives and one takes. The time is for each of their calls.
Result pipe(const Request& request, const juc::BlockingQueueOf<int>& queue) {
  return on_threads(request, [&](int thread) { thread == 0 ? queue.put(1) : keep(queue.take()); });
}

// One thread adds and takes, with `parameter` elements waiting.
Result turnover(const Request& request, const juc::BlockingQueueOf<int>& queue) {
  const auto element = [](std::size_t i) {
    return static_cast<int>(scrambled_delay(i, 1000003).count());
  };
  for (int i = 0; i < request.parameter; ++i) queue.put(element(i));
  return each_of(request.count, [&](std::size_t i) {
    queue.offer(element(i) + static_cast<int>(i));
    keep(*queue.poll());
  });
}

template <class Read>
Result reading(const Request& request, Read read) {
  JucPool pool(request.workers);
  pool.prestart_all_core_threads();
  return each_of(request.count, [&](std::size_t) { keep(read(pool)); });
}

Result future_task(const Request& request) {
  return each_of(request.count, [](std::size_t) {
    const juc::FutureTask task([] { return 1; });
    task();
    require(task.get() == 1, "it has its value");
  });
}

}  // namespace

Workloads operation_workloads() {
  using R = const Request&;
  return {
      {"rejected", rejected},
      {"bare_rejected", bare_throws},
      {"refused", refused},
      {"failing_task", failing_task},
      {"bare_failing_task", bare_throws},
      {"failing_on_pool", failing_tasks_on_a_pool},
      {"read_failure", reading_a_failure},
      {"shutdown_now", shutdown_now},
      {"bare_shutdown_now", bare_copy},
      {"drain", drain},
      {"remove", remove_from_the_middle},
      {"purge", purge},
      {"replace_timeouts", replace_timeouts},
      {"periodic", periodic_runs},
      {"completion", completion_service},
      {"invoke_any", invoke_any},
      {"decorated", decorated_tasks},
      {"semaphore", semaphore},
      {"bare_semaphore", bare_compare_and_swap},
      {"latch", latch},
      {"bare_latch", bare_compare_and_swap},
      {"condition", condition},
      {"future_task", future_task},
      {"pipe", [](R r) { return pipe(r, juc::ArrayBlockingQueueOf<int>(r.parameter)); }},
      {"pipe_synchronous", [](R r) { return pipe(r, juc::SynchronousQueueOf<int>()); }},
      {"turnover", [](R r) { return turnover(r, juc::LinkedBlockingQueueOf<int>()); }},
      {"turnover_priority", [](R r) { return turnover(r, juc::PriorityBlockingQueueOf<int>()); }},
      {"active_count",
       [](R r) { return reading(r, [](auto& pool) { return pool.get_active_count(); }); }},
      {"queue_size",
       [](R r) { return reading(r, [](auto& pool) { return pool.get_queue().size(); }); }},
      {"to_string",
       [](R r) { return reading(r, [](auto& pool) { return pool.to_string().size(); }); }},
  };
}

}  // namespace bench
