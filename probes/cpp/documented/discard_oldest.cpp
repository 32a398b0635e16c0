// DiscardOldestPolicy makes room by dropping the head of the queue.
#include "documented/probe.hpp"

using namespace poolprobe::runner;

namespace {

Json head_drop() {
  Json seen;
  Witness witness;
  juc::CountDownLatch go(1);
  juc::ThreadPoolExecutor pool({.core_pool_size = 1,
                                .queue = std::make_unique<juc::ArrayBlockingQueue>(2),
                                .handler = juc::DiscardOldestPolicy()});

  pool.execute(witness.task('A', [&] { go.await(); }));
  pool.execute(witness.task('B'));
  pool.execute(witness.task('C'));
  seen["newcomer"] = outcome_of([&] { pool.execute(witness.task('D')); });
  go.count_down();
  settle();
  seen["order"]["started"] = witness.started();
  return seen;
}

}  // namespace

int main(int argc, char** argv) {
  return probe_main(argc, argv, {{"discard_oldest/head_drop", head_drop}});
}
