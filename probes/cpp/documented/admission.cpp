// Core, then queue, then max, then rejection; and the future of a discarded task.
#include "documented/probe.hpp"

using namespace poolprobe::runner;

namespace {

Json fourth_rejected() {
  Json seen;
  Witness witness;
  juc::CountDownLatch go(1);
  juc::ThreadPoolExecutor pool({.core_pool_size = 1,
                                .maximum_pool_size = 2,
                                .queue = std::make_unique<juc::ArrayBlockingQueue>(1)});
  const auto shape = [&]() -> Json {
    settle();
    return {{"pool_size", pool.get_pool_size()}, {"queue", names_in(pool.get_queue())}};
  };

  pool.execute(witness.task('A', [&] { go.await(); }));
  pool.execute(witness.task('B'));
  seen["queued_first"] = shape();
  pool.execute(witness.task('C', [&] { go.await(); }));
  seen["then_grew"] = shape();
  seen["then_grew"]["started"] = witness.started();
  seen["fourth"] = outcome_of([&] { pool.execute(witness.task('D')); });
  go.count_down();
  return seen;
}

Json discarded_future() {
  Json seen;
  Witness witness;
  juc::CountDownLatch go(1);
  juc::ThreadPoolExecutor pool({.core_pool_size = 1,
                                .queue = std::make_unique<juc::ArrayBlockingQueue>(1),
                                .handler = juc::DiscardPolicy()});

  pool.execute(witness.task('A', [&] { go.await(); }));
  pool.execute(witness.task('B'));
  std::optional<juc::Future<std::string>> future;
  seen["submit"] = outcome_of([&] { future = pool.submit(witness.task('C')); });
  go.count_down();
  pool.shutdown();
  settle();
  seen["end"]["is_terminated"] = pool.is_terminated();
  seen["end"]["futures"]["C"] = state_of(future.value());

  Json got;
  const juc::Thread waiter = juc::Thread::start(
      {.name = "waiter", .body = [&] { got = outcome_of([&] { return future->get(); }); }});
  settle();
  seen["get"] = waiter.is_alive() ? Json("blocked") : got;
  waiter.interrupt();
  waiter.join();
  return seen;
}

}  // namespace

int main(int argc, char** argv) {
  return probe_main(argc, argv,
                    {{"admission/fourth_rejected", fourth_rejected},
                     {"admission/discarded_future", discarded_future}});
}
