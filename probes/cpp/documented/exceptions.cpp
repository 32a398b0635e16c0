// Where a task's exception goes: out of the worker for execute, into the future for submit.
#include "documented/probe.hpp"

using namespace poolprobe::runner;

namespace {

using Boom = Thrown<juc::IllegalStateException>;

Json execute_vs_submit() {
  Json seen;
  Witness witness;
  juc::ThreadPoolExecutor pool(
      {.core_pool_size = 1, .thread_factory = witness.factory("exits"), .hooks = witness.hooks()});
  const auto aftermath = [&]() -> Json {
    settle();
    return {{"after_execute", witness.after_execute()},
            {"uncaught", witness.uncaught()},
            {"threads", witness.threads()}};
  };

  pool.execute(witness.task('A', [] { throw Boom("execute-boom"); }));
  seen["execute_threw"] = aftermath();

  pool.execute(witness.task('B'));
  const juc::Future<std::string> future =
      pool.submit(witness.task('C', [] { throw Boom("submit-boom"); }));
  seen["get"] = outcome_of([&] { return future.get(); });
  seen["submit_threw"] = aftermath();
  seen["submit_threw"]["ran_on"] = witness.ran_on();
  seen["submit_threw"]["completed_task_count"] = pool.get_completed_task_count();
  return seen;
}

}  // namespace

int main(int argc, char** argv) {
  return probe_main(argc, argv, {{"exceptions/execute_vs_submit", execute_vs_submit}});
}
