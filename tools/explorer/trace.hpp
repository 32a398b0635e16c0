// The story of one schedule, one column a thread.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/explorer/scheduler.hpp"

namespace poolprobe::explorer {

class Trace {
 public:
  // Call on the thread itself: it reads the stack to say where in the library the thread stands.
  void thread_stops(const VirtualThread& thread);
  void add(const VirtualThread& thread, std::string text);
  void time_passed(std::int64_t nanos);

  std::string text() const;

 private:
  struct Row {
    int thread;  // or kTimePasses
    std::string text;
  };

  std::vector<Row> rows_;
  std::map<int, std::string> names_;
};

}  // namespace poolprobe::explorer
