#include "tools/bench/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace poolprobe::bench {

std::vector<Workload> executor_plan(double rounds_per_microsecond) {
  using Peers = std::vector<std::string>;
  const Peers jdk{"jdk-linked", "jdk-array"};
  const Peers linked{"jdk-linked"};
  const Peers cpp{"asio", "tbb", "folly"};
  const Peers everyone{"jdk-linked", "jdk-array", "asio", "tbb", "folly"};

  std::vector<Workload> plan;
  const auto add = [&](std::string title, std::string request, std::vector<Comparison> goals,
                       bool on_one_core = false) {
    plan.push_back({std::move(title), std::move(request), std::move(goals), on_one_core});
  };

  for (const auto& [producers, workers] : {std::pair{1, 1}, {1, 2}, {2, 2}, {4, 4}, {1, 8}}) {
    const auto title = [shape = fmt::format(" {}x{}", producers, workers)](const char* kind) {
      return kind + shape;
    };
    const std::string shape = fmt::format(" {} {} ", producers, workers);
    add(title("execute, tiny"), "tiny" + shape + "1000000 0", {{jdk, 2}, {linked, 5}, {cpp, 5}});
    add(title("execute, shared_ptr"), "shared_ptr" + shape + "300000 0", {{cpp, 2}});
    add(title("execute, 128 bytes"), "big" + shape + "300000 0", {{cpp, 2}});
  }
  add("10,000 submits, then get all", "submit 1 2 10000 20", {{jdk, 2}, {cpp, 4}});
  add("invoke_all of 10,000", "invoke_all 1 2 10000 20", {{jdk, 2}, {cpp, 4}});
  add("submit and get", "round_trip 1 2 10000 0",
      {{jdk, 10, 0, ", median"}, {everyone, 2, 1, ", 99th percentile"}});
  add("submit and get after 1 ms idle", "round_trip 1 2 300 1000", {{jdk, 1.5, 0, ", median"}});
  add("queue of 1,024, caller-runs", "caller_runs 1 2 1000000 0",
      {{jdk, 2},
       {.peers = jdk, .goal = 0, .figure = 1, .suffix = ": share run by caller", .unit = ""}});
  add("cached pool", "cached 1 0 100000 0", {{linked, 2}});
  add("priority queue, 10 levels", "priority 1 2 500000 10", {{linked, 2}});
  add("priority queue, all distinct", "priority 1 2 500000 1000003", {{linked, 2}});
  add("hooks set", "hooks 1 2 1000000 0", {{jdk, 2}});
  add("a million timers cancelled", "timers_cancelled 1 1 1000000 1000003",
      {{linked, 2}, {{"asio"}, 1}});
  add("a million timers fired", "timers_fired 1 1 1000000 10007", {{linked, 2}, {{"asio"}, 1}});

  const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  for (const int micros : {1, 10, 100}) {
    std::vector<Comparison> goals{{everyone, 1}};
    if (micros >= 10) goals.push_back({{"bare"}, 0.95});
    add(fmt::format("tasks of {} µs", micros),
        fmt::format("burn 1 {} {} {:.0f}", cores, 150'000 * cores / micros,
                    micros * rounds_per_microsecond),
        goals);
  }
  add("create, run one task, terminate", "create 1 1 1000 0", {{{"asio"}, 1 / 1.25}});
  add("memory for a task", "memory 1 1 2000000 0",
      {{.suffix = ", queued", .limit = 48, .unit = "B"},
       {.figure = 1, .suffix = ", after the burst", .limit = 1, .unit = "B"}});
  add("CPU", "light_load 1 2 500 0",
      {{jdk, 1 / 1.1, 0, " for a task, at 1,000 a second"},
       {.figure = 1, .suffix = " when idle: wake-ups in 200 ms", .limit = 0, .unit = ""}});

  add("one core: execute, tiny 1x1", "tiny 1 1 1000000 0", {{jdk}}, true);
  add("one core: execute, tiny 4x4", "tiny 4 4 1000000 0", {{jdk}}, true);
  add("one core: 10,000 submits", "submit 1 2 10000 20", {{jdk}}, true);
  add("one core: submit and get", "round_trip 1 2 10000 0", {{jdk}}, true);
  add("64 workers: execute, tiny", "tiny 1 64 1000000 0", {{jdk}});
  add("64 workers: 10,000 submits", "submit 1 64 10000 20", {{jdk}});
  add("64 workers: submit and get", "round_trip 1 64 10000 0", {{jdk}});
  return plan;
}

}  // namespace poolprobe::bench
