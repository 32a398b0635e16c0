// shutdown against shutdown_now: what happens to the queue, and who is interrupted.
#include "documented/probe.hpp"

using namespace poolprobe::runner;

namespace {

juc::PoolOptions one_worker(Witness& witness) {
  return {.core_pool_size = 1,
          .queue = std::make_unique<juc::ArrayBlockingQueue>(2),
          .thread_factory = witness.factory()};
}

Json graceful() {
  Json seen;
  Witness witness;
  juc::CountDownLatch go(1);
  juc::ThreadPoolExecutor pool(one_worker(witness));

  pool.execute(witness.task('A', [&] { go.await(); }));
  pool.execute(witness.task('B'));
  pool.shutdown();
  seen["new_task"] = outcome_of([&] { pool.execute(witness.task('C')); });
  settle();
  seen["draining"] = {{"is_shutdown", pool.is_shutdown()},
                      {"is_terminated", pool.is_terminated()},
                      {"queue", names_in(pool.get_queue())},
                      {"outcomes", witness.outcomes()}};
  go.count_down();
  settle();
  seen["terminated"] = pool.await_termination(5s);
  seen["end"]["started"] = witness.started();
  return seen;
}

Json now() {
  Json seen;
  Json running_task = "blocked";
  Witness witness;
  juc::CountDownLatch never(1);
  juc::ThreadPoolExecutor pool(one_worker(witness));

  pool.execute(witness.task('A', [&] { running_task = outcome_of([&] { never.await(); }); }));
  pool.execute(witness.task('B'));
  settle();
  seen["returned"] = names_in(pool.shutdown_now());
  settle();
  seen["end"] = {{"started", witness.started()}, {"is_terminated", pool.is_terminated()}};
  seen["running_task"] = Json::array({running_task});
  never.count_down();
  return seen;
}

Json interrupt_blind() {
  Json seen;
  Witness witness;
  juc::CountDownLatch go(1);
  juc::ThreadPoolExecutor pool(one_worker(witness));

  pool.execute(witness.task('A', [&] { go.await_uninterruptibly(); }));
  settle();
  pool.shutdown_now();
  settle();
  seen["terminated_within_300ms"] = pool.await_termination(300ms);
  seen["after_300ms"]["threads"] = witness.threads();
  go.count_down();
  settle();
  seen["end"] = {{"threads", witness.threads()}, {"is_terminated", pool.is_terminated()}};
  return seen;
}

}  // namespace

int main(int argc, char** argv) {
  return probe_main(argc, argv,
                    {{"shutdown/graceful", graceful},
                     {"shutdown/now", now},
                     {"shutdown/interrupt_blind", interrupt_blind}});
}
