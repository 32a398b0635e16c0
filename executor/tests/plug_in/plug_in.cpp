// A module with a copy of juc of its own, and pools that live and die under the loader's lock.
#include "juc/juc.hpp"

namespace {

const juc::Ticket ticket = juc::Ticket::issue();
const int six = juc::Executors::new_fixed_thread_pool(1)->submit([] { return 6; }).get();
juc::ThreadPoolExecutor pool({.core_pool_size = 2});

}  // namespace

extern "C" int answer() {
  pool.prestart_all_core_threads();
  juc::Thread::start({.body = [] {}}).join();
  return pool.submit([] { return six * 7; }).get();
}

extern "C" const juc::Ticket* first_ticket() { return &ticket; }
