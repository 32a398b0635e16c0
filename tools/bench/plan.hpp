// What is measured, against whom, and with what goal.
#pragma once

#include <string>
#include <vector>

namespace poolprobe::bench {

// A ratio of the best of `peers` to us, so that above 1 we are better.
struct Comparison {
  std::vector<std::string> peers;  // none: against `limit`
  double goal = 1;
  std::size_t figure = 0;  // which of the workload's two numbers
  std::string suffix;      // of the workload's title
  double limit = 0;
  std::string unit = "ns";
};

struct Workload {
  std::string title;
  std::string request;  // as in workloads.hpp
  std::vector<Comparison> comparisons;
  bool on_one_core = false;
  int busy_processes = 0;  // that run beside it
};

// `rounds_per_microsecond` of the burn loop on this machine.
std::vector<Workload> executor_plan(double rounds_per_microsecond);
std::vector<Workload> stage_plan();
std::vector<Workload> operation_plan();
std::vector<Workload> latency_plan();
std::vector<Workload> untuned_plan();

}  // namespace poolprobe::bench
