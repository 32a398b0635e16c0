#include "tools/bench/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace poolprobe::bench {

namespace {

using Rivals = std::vector<std::string>;
const Rivals jdk{"jdk-linked", "jdk-array"};
const Rivals linked{"jdk-linked"};  // where the queue does not matter
const Rivals cpp{"asio", "tbb", "folly"};
const Rivals everyone{"jdk-linked", "jdk-array", "asio", "tbb", "folly"};

// Within 1.25 times the floor. The JDK is then shown without a goal.
std::vector<Comparison> near_the_floor(const Rivals& java) { return {{{"bare"}, 0.8}, {java, 0}}; }

}  // namespace

std::vector<Workload> stage_plan() {
  const auto against = [](const Rivals& java, double goal) {
    return std::vector<Comparison>{{java, goal}, {{"folly"}, 5}};
  };
  return {
      {"stages: ten on a pending source", "stage_pending 1 1 2000000 10", against(linked, 1.5)},
      {"stages: ten on a finished source", "stage_finished 1 1 2000000 10", against(linked, 1.5)},
      {"stages: an async chain of 1,000", "stage_async 1 2 300000 1000", against(jdk, 2)},
      {"stages: 10,000 supply_async, a stage each, all_of", "stage_fan_in 1 2 200000 10000",
       against(jdk, 2)},
      {"stages: 100,000 on a pending source", "stage_pending 1 1 1000000 100000", {{linked, 2}}},
      {"stages: 10 supply_async, a stage each, all_of", "stage_fan_in 1 2 20000 10", {{jdk, 2}}},
      {"stages: then_compose", "stage_compose 1 1 1000000 1", {{linked, 2}}},
      {"stages: then_combine with a copy", "stage_combine 1 1 1000000 1", {{linked, 2}}},
      {"stages: any_of with a long-lived source", "stage_any_of 1 1 1000000 1", {{linked, 2}}},
      {"stages: or_timeout, met", "stage_timeout 1 1 100000 1", {{linked, 2}}},
      {"stages: a failure passed on and handled", "stage_failure 1 1 50000 1", {{linked, 2}}},
  };
}

std::vector<Workload> operation_plan() {
  return {
      {"a rejection, caught", "rejected 1 1 30000 1", near_the_floor(linked)},
      {"a rejection, without a throw", "refused 1 1 100000 1", {{linked, 2}}},
      {"a task that throws, and get", "failing_task 1 1 20000 2", near_the_floor(linked)},
      {"1,000 tasks that throw on a pool, and get", "failing_on_pool 1 2 20000 1000", {{jdk, 0}}},
      {"a failure, read without a throw", "read_failure 1 1 100000 1", {{linked, 2}}},
      {"shutdown_now on 100", "shutdown_now 1 1 20000 100", {{jdk, 2}}},
      {"shutdown_now on 500,000", "shutdown_now 1 1 1000000 500000", near_the_floor(jdk)},
      {"drain 100", "drain 1 1 500000 100", {{jdk, 2}}},
      {"remove from the middle of 50", "remove 1 1 300000 50", {{jdk, 2}}},
      {"remove from the middle of 5,000", "remove 1 1 10000 5000", {{jdk, 2}}},
      {"cancel half of 200, then purge", "purge 1 1 200000 200", {{linked, 2}}},
      {"cancel half of 200,000, then purge", "purge 1 1 400000 200000", {{linked, 2}}},
      {"10 timeouts, each cancelled and replaced", "replace_timeouts 1 1 200000 10", {{linked, 2}}},
      {"1,000 timeouts, each cancelled and replaced",
       "replace_timeouts 1 1 300000 1000",
       {{linked, 2}}},
      {"100,000 timeouts, each cancelled and replaced",
       "replace_timeouts 1 1 300000 100000",
       {{linked, 2}}},
      {"runs of one periodic task", "periodic 1 1 500000 1", {{linked, 2}}},
      {"runs of 1,000 periodic tasks", "periodic 1 1 500000 1000", {{linked, 2}}},
      {"completion service, 10 at a time", "completion 1 2 20000 10", {{jdk, 2}}},
      {"completion service, 10,000 at a time", "completion 1 2 200000 10000", {{jdk, 2}}},
      {"invoke_all of 10", "invoke_all 1 2 10 2000", {{jdk, 2}}},
      {"invoke_any of 4", "invoke_any 1 2 3000 4", {{jdk, 2}}},
      {"invoke_any of 1,000", "invoke_any 1 2 300 1000", {{jdk, 2}}},
      {"execute with a decorator", "decorated 1 2 300000 0", {{jdk, 2}}},
      {"FutureTask: make, run, get", "future_task 1 1 2000000 2", {{linked, 2}}},
      {"semaphore, uncontended", "semaphore 1 1 3000000 2", near_the_floor(linked)},
      {"semaphore, 4 threads for 2 permits", "semaphore 4 1 100000 2", {{linked, 2}}},
      {"latch: count_down", "latch 1 1 5000000 1", near_the_floor(linked)},
      {"condition: two threads take turns", "condition 2 1 4000 1", {{linked, 2}}},
      {"typed queue: offer and poll", "turnover 1 1 2000000 100", {{jdk, 2}}},
      {"typed queue of 16: put and take", "pipe 2 1 100000 16", {{jdk, 2}}},
      {"typed queue of 10,000: put and take", "pipe 2 1 2000000 10000", {{jdk, 2}}},
      {"typed synchronous queue: put and take", "pipe_synchronous 2 1 40000 1", {{linked, 2}}},
      {"typed priority queue of 10", "turnover_priority 1 1 500000 10", {{linked, 2}}},
      {"typed priority queue of 100,000", "turnover_priority 1 1 300000 100000", {{linked, 2}}},
      {"get_active_count, 4 workers", "active_count 1 4 2000000 0", {{linked, 2}}},
      {"get_active_count, 200 workers", "active_count 1 200 50000 0", {{linked, 2}}},
      {"the queue's size", "queue_size 1 1 5000000 0", {{jdk, 2}}},
      {"to_string", "to_string 1 4 300000 0", {{linked, 2}}},
  };
}

std::vector<Workload> latency_plan() {
  const std::vector<Comparison> both{{jdk, 1, 0, ", median"}, {jdk, 1, 1, ", 99th percentile"}};
  const std::vector<Comparison> tail{{linked, 1, 1, ", 99th percentile"}};
  return {
      {"queue wait, idle machine", "latency_queue 1 4 10000 30", both},
      {"queue wait, one busy process", "latency_queue 1 4 10000 30", both, false, 1},
      {"queue wait, two busy processes", "latency_queue 1 4 10000 30", both, false, 2},
      {"queue wait, 4 producers and 16 workers", "latency_queue 4 16 20000 30", both},
      {"timer lateness, idle machine", "latency_timer 1 2 500 500", tail},
      {"timer lateness, two busy processes", "latency_timer 1 2 500 500", tail, false, 2},
  };
}

std::vector<Workload> untuned_plan() {
  return {
      {"untuned: each task submits two more", "untuned_tree 1 2 300000 0", {{jdk, 2}}},
      {"untuned: one pool feeds another", "untuned_two_pools 1 1 300000 0", {{jdk, 2}}},
      {"untuned: 16 futures of strings in flight", "untuned_window 1 2 50000 16", {{jdk, 2}}},
      {"untuned: execute behind 64 permits", "untuned_throttled 1 2 100000 64", {{jdk, 2}}},
      {"untuned: discard-oldest on a full queue", "untuned_discard 1 1 1000000 1000", {{jdk, 2}}},
      {"untuned: set_core_pool_size", "untuned_resize 1 4 1000000 0", {{jdk, 2}}},
      {"untuned: schedule at once, and get", "untuned_schedule 1 2 3000 0", {{linked, 2}}},
      {"untuned: interrupt a sleeping task", "untuned_interrupt 1 1 2000 0", {{jdk, 2}}},
      {"untuned: a diamond of async stages", "untuned_diamond 1 2 3000 0", {{jdk, 2}}},
      {"untuned: a handler that blocks, queue of 100",
       "untuned_blocking 2 2 200000 100",
       {{jdk, 2}}},
  };
}

std::vector<Workload> executor_plan(double rounds_per_microsecond) {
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
