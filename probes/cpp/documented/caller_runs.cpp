// Both branches of CallerRunsPolicy.
#include "documented/probe.hpp"

using namespace poolprobe::runner;

namespace {

juc::PoolOptions caller_runs(Witness& witness) {
  return {.core_pool_size = 1,
          .queue = std::make_unique<juc::ArrayBlockingQueue>(1),
          .thread_factory = witness.factory(),
          .handler = juc::CallerRunsPolicy()};
}

Json running() {
  Json seen;
  Witness witness;
  juc::CountDownLatch go(1);
  juc::ThreadPoolExecutor pool(caller_runs(witness));

  pool.execute(witness.task('A', [&] { go.await(); }));
  settle();
  pool.execute(witness.task('B'));
  pool.execute(witness.task('C'));
  seen["saturated"] = {{"ran_on", witness.ran_on()}, {"queue", names_in(pool.get_queue())}};
  go.count_down();
  settle();
  seen["end"] = {{"started", witness.started()},
                 {"completed_task_count", pool.get_completed_task_count()}};
  return seen;
}

Json after_shutdown() {
  Json seen;
  Witness witness;
  juc::ThreadPoolExecutor pool(caller_runs(witness));

  pool.shutdown();
  seen["execute"] = outcome_of([&] { pool.execute(witness.task('A')); });
  std::optional<juc::Future<std::string>> future;
  seen["submit"] = outcome_of([&] { future = pool.submit(witness.task('B')); });
  settle();
  seen["end"] = {{"started", witness.started()}, {"futures", Json::object()}};
  if (future) seen["end"]["futures"]["B"] = state_of(*future);
  return seen;
}

}  // namespace

int main(int argc, char** argv) {
  return probe_main(
      argc, argv,
      {{"caller_runs/running", running}, {"caller_runs/after_shutdown", after_shutdown}});
}
