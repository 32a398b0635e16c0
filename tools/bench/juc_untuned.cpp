// Workloads that the library was not tuned to. They show whether its speed is general, so tune to
// none of them: write new ones.
#include <deque>
#include <utility>

#include "tools/bench/juc_peer.hpp"

namespace bench {
namespace {

// For the whole of `count` tasks, each of which counts the latch down.
template <class Start>
Result until_all_have_run(const Request& request, Start start) {
  juc::CountDownLatch done(static_cast<int>(request.count));
  return {nanos_of([&] {
            start(done);
            done.await();
          }) /
          static_cast<double>(request.count)};
}

void split(JucPool& pool, juc::CountDownLatch& done, std::size_t tasks) {
  pool.execute([&pool, &done, tasks] {
    if (tasks > 1) split(pool, done, tasks / 2);
    if (tasks > 2) split(pool, done, (tasks - 1) / 2);
    done.count_down();
  });
}

Result tree(const Request& request) {
  JucPool pool(request.workers);
  return until_all_have_run(request, [&](auto& done) { split(pool, done, request.count); });
}

Result two_pools(const Request& request) {
  JucPool second(1);
  JucPool first(1);
  return until_all_have_run(request, [&](auto& done) {
    for (std::size_t i = 0; i < request.count; ++i)
      first.execute([&] { second.execute([&done] { done.count_down(); }); });
  });
}

Result window(const Request& request) {
  JucPool pool(request.workers);
  std::deque<juc::Future<std::string>> open;
  return each_of(request.count, [&](std::size_t i) {
    open.push_back(pool.submit([i] { return "the answer to request " + std::to_string(i); }));
    if (std::cmp_less(open.size(), request.parameter)) return;
    require(!open.front().get(1min).empty(), "it has its value");
    open.pop_front();
  });
}

Result throttled(const Request& request) {
  juc::Semaphore permits(request.parameter);
  JucPool pool(request.workers);
  return until_all_have_run(request, [&](auto& done) {
    for (std::size_t i = 0; i < request.count; ++i) {
      permits.acquire();
      pool.execute([&] {
        permits.release();
        done.count_down();
      });
    }
  });
}

Result discard_oldest(const Request& request) {
  juc::ThreadPoolExecutor pool(
      {.queue = std::make_unique<juc::LinkedBlockingQueue>(request.parameter),
       .handler = juc::DiscardOldestPolicy()});
  juc::CountDownLatch go(1);
  pool.execute([&go] { go.await(); });
  const Result result = each_of(request.count, [&](std::size_t) { pool.execute([] {}); });
  go.count_down();
  pool.stop_gracefully(1min);
  return result;
}

Result resize(const Request& request) {
  juc::ThreadPoolExecutor pool({.core_pool_size = request.workers, .maximum_pool_size = 64});
  pool.prestart_all_core_threads();
  return each_of(request.count, [&](std::size_t i) {
    pool.set_core_pool_size(request.workers + static_cast<int>(i % 8));
  });
}

Result schedule_now(const Request& request) {
  juc::ScheduledThreadPoolExecutor pool({.core_pool_size = request.workers});
  return each_of(request.count, [&](std::size_t) {
    require(pool.schedule([] { return 1; }, 0s).get() == 1, "it has its value");
  });
}

Result interrupt(const Request& request) {
  JucPool pool(request.workers);
  juc::Semaphore started(0);
  return each_of(request.count, [&](std::size_t) {
    const auto future = pool.submit([&started] {
      started.release();
      juc::this_thread::sleep(1h);
    });
    started.acquire();
    require(future.cancel(true), "it was running");
  });
}

Result diamond(const Request& request) {
  JucPool pool(request.workers);
  return each_of(request.count, [&](std::size_t) {
    const auto top = juc::supply_async([] { return 1; }, pool);
    const auto side = [&] { return top.then_apply_async([](int n) { return n + 1; }, pool); };
    require(side().then_combine(side(), std::plus()).join() == 4, "it has its value");
  });
}

Result blocking_handler(const Request& request) {
  juc::ThreadPoolExecutor pool(
      {.core_pool_size = request.workers,
       .queue = std::make_unique<juc::ArrayBlockingQueue>(request.parameter),
       .handler = [](juc::Task task, auto& full) { full.get_queue().put(std::move(task)); }});
  return tiny_tasks(pool, request);
}

}  // namespace

Workloads untuned_workloads() {
  return {{"untuned_tree", tree},
          {"untuned_two_pools", two_pools},
          {"untuned_window", window},
          {"untuned_throttled", throttled},
          {"untuned_discard", discard_oldest},
          {"untuned_resize", resize},
          {"untuned_schedule", schedule_now},
          {"untuned_interrupt", interrupt},
          {"untuned_diamond", diamond},
          {"untuned_blocking", blocking_handler}};
}

}  // namespace bench
