// Keep-alive: whom it applies to, and that it is no deadline for a task.
#include "documented/probe.hpp"

using namespace poolprobe::runner;

namespace {

juc::PoolOptions short_keep_alive(Witness& witness) {
  return {.core_pool_size = 1, .keep_alive = 100ms, .thread_factory = witness.factory()};
}

Json after_200ms(const juc::ThreadPoolExecutor& pool, Witness& witness) {
  juc::this_thread::sleep(200ms);
  settle();
  return {{"pool_size", pool.get_pool_size()}, {"threads", witness.threads()}};
}

Json core_times_out() {
  Json seen;
  Witness witness;
  juc::ThreadPoolExecutor pool(short_keep_alive(witness));
  pool.allow_core_thread_time_out(true);

  pool.execute(witness.task('A'));
  settle();
  seen["before"]["pool_size"] = pool.get_pool_size();
  require_on_time(0ms);
  seen["after"] = after_200ms(pool, witness);
  return seen;
}

Json core_stays() {
  Witness witness;
  juc::ThreadPoolExecutor pool(short_keep_alive(witness));

  pool.execute(witness.task('A'));
  settle();
  return {{"after", after_200ms(pool, witness)}};
}

Json not_a_deadline() {
  Json seen;
  Json in_task;
  Witness witness;
  juc::ThreadPoolExecutor pool(short_keep_alive(witness));
  pool.allow_core_thread_time_out(true);

  const juc::Future<std::string> future = pool.submit(witness.task('A', [&] {
    in_task["sleep"].push_back(outcome_of([] { juc::this_thread::sleep(400ms); }));
    in_task["interrupted"].push_back(juc::this_thread::is_interrupted());
  }));
  seen["get"] = outcome_of([&] { return future.get(); });
  seen.update(in_task);
  return seen;
}

}  // namespace

int main(int argc, char** argv) {
  return probe_main(argc, argv,
                    {{"keep_alive/core_times_out", core_times_out},
                     {"keep_alive/core_stays", core_stays},
                     {"keep_alive/not_a_deadline", not_a_deadline}});
}
