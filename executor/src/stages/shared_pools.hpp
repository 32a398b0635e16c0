// What stages need to know of the shared pool.
#pragma once

#include "juc/executor.hpp"

namespace juc::detail {

class SharedPool;

// Whether the calling thread is one of its workers.
bool is_on_shared_pool();

// Whether it is the shared pool, and that would run a task just as it is.
bool is_plain_shared_pool(const Executor& executor);

// For a scope in which the calling thread waits. If that is a worker of the shared pool, the pool
// may run one more task meanwhile. Throws ThreadStartException.
class SpareWorker {
 public:
  SpareWorker();
  SpareWorker(const SpareWorker&) = delete;
  SpareWorker& operator=(const SpareWorker&) = delete;
  ~SpareWorker();

 private:
  SharedPool* const pool_;
};

}  // namespace juc::detail
