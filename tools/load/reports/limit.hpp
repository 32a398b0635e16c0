// What limits the throughput, from how long the run's tasks kept their threads and permits.
#pragma once

#include <string>

#include "tools/load/reports/study.hpp"

namespace poolprobe::load {

struct Limit {
  enum Cause {
    kNothing,  // the pool may always add a thread, or the tasks take no time
    kThreads,
    kCoreThreads,  // the queue keeps the pool from growing to its maximum
    kSemaphore,
  };

  Cause cause = kNothing;
  std::size_t semaphore = 0;
  std::int64_t places = 0;  // threads or permits
  double ms_each = 0;       // for which a task keeps one
  double per_second = std::numeric_limits<double>::infinity();
};

Limit limit_of(const Trial& trial);

// One sentence on the limit, and one on how the busiest phase fares under it.
std::string limit_text(const Trial& trial);

}  // namespace poolprobe::load
