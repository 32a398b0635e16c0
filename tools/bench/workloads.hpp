// The work that every C++ pool is timed on. Bench.java does the same for the JDK.
//
// A peer is a server: it reads "WORKLOAD PRODUCERS WORKERS COUNT PARAMETER" and prints two numbers,
// of which lower is better. Its Pool has a constructor from a thread count, execute(), submit(),
// and a destructor that joins.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <functional>
#include <iostream>
#include <latch>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace bench {

using namespace std::chrono_literals;

struct Request {
  int producers = 1;
  int workers = 1;
  std::size_t count = 0;
  int parameter = 0;
};

using Result = std::array<double, 2>;
using Workloads = std::map<std::string, std::function<Result(const Request&)>>;

inline double nanos() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::nano>(now).count();
}

inline double cpu_nanos() {
  timespec used{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) * 1e9 + static_cast<double>(used.tv_nsec);
}

inline void require(bool condition, const char* claim) {
  if (!condition) throw std::logic_error(std::string("not true: ") + claim);
}

// Makes the compiler compute a value that nothing uses.
template <class T>
void keep(const T& value) {
  asm volatile("" : : "r,m"(value) : "memory");
}

// Nanoseconds for each of the `units` that a call of `operation` stands for.
template <class Operation>
Result each_of(std::size_t calls, Operation operation, std::size_t units = 1) {
  const double start = nanos();
  for (std::size_t i = 0; i < calls; ++i) operation(i);
  return {(nanos() - start) / static_cast<double>(calls * units)};
}

// For an operation on `parameter` tasks that needs them set up afresh, until `count` have been
// through it. `round` returns the nanoseconds that its timed part took.
template <class Round>
Result in_rounds(const Request& request, Round round) {
  const std::size_t size = request.parameter;
  const std::size_t rounds = std::max<std::size_t>(request.count / size, 1);
  double total = 0;
  for (std::size_t i = 0; i < rounds; ++i) total += round(size);
  return {total / static_cast<double>(rounds * size)};
}

template <class Action>
double nanos_of(Action action) {
  const double start = nanos();
  action();
  return nanos() - start;
}

// For one stage of a graph of `parameter`. `graph` builds one, and returns how many stages its
// result has been through.
template <class Graph>
Result graphs(const Request& request, Graph graph) {
  const int size = request.parameter;
  return each_of(
      request.count / size, [&](std::size_t) { require(graph(size) == size, "each stage ran"); },
      size);
}

inline Result median_and_99th(std::vector<double> times) {
  std::ranges::sort(times);
  return {times[times.size() / 2], times[times.size() * 99 / 100]};
}

// One byte for each task, which counts its runs.
class Marks {
 public:
  using Mark = std::atomic<std::uint8_t>;

  explicit Marks(std::size_t count) : marks_(count) {}
  Mark* at(std::size_t index) { return &marks_[index]; }

  static void add(Mark* mark) {
    mark->store(mark->load(std::memory_order_relaxed) + 1, std::memory_order_release);
  }

  // Returns the time at which all had run. Each look takes a core from the pool for a moment, so
  // it looks seldom until the end is near.
  double await_all() const {
    const double start = nanos();
    for (const Mark& mark : marks_) {
      while (mark.load(std::memory_order_acquire) == 0) {
        const double waited = nanos() - start;
        require(waited < 60e9, "every task ran");
        const double pause = std::max(50e3, waited * share_left() / 8);
        std::this_thread::sleep_for(std::chrono::duration<double, std::nano>(pause));
      }
    }
    const double end = nanos();
    require(std::ranges::all_of(marks_, [](auto& mark) { return mark == 1; }), "each ran once");
    return end;
  }

 private:
  double share_left() const {
    constexpr std::size_t kSamples = 61;
    double left = 0;
    for (std::size_t i = 0; i < kSamples; ++i) left += marks_[marks_.size() * i / kSamples] == 0;
    return left / kSamples;
  }

  std::vector<Mark> marks_;
};

// Nanoseconds a task, from the first `post` until all have run. A tenth as many go first, untimed.
template <class Post>
Result throughput(const Request& request, Post post) {
  double per_task = 0;
  for (const std::size_t count : {request.count / 10, request.count}) {
    Marks marks(count);
    std::latch ready(request.producers + 1);
    std::vector<std::jthread> producers;
    std::vector<double> starts(request.producers);
    producers.reserve(request.producers);
    for (int i = 0; i < request.producers; ++i) {
      producers.emplace_back([&, i] {
        const std::size_t end = count * (i + 1) / request.producers;
        ready.arrive_and_wait();
        starts[i] = nanos();
        for (std::size_t task = count * i / request.producers; task < end; ++task) {
          post(marks.at(task));
        }
      });
    }
    ready.arrive_and_wait();
    producers.clear();
    per_task = (marks.await_all() - std::ranges::min(starts)) / static_cast<double>(count);
  }
  return {per_task};
}

// A chain of dependent operations, which takes as long in Java.
[[gnu::noinline]] inline void burn(int rounds, Marks::Mark* mark) {
  std::uint64_t state = 88172645463325252 + static_cast<std::uint64_t>(rounds);
  for (int i = 0; i < rounds; ++i) {
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
  }
  if (state != 0) Marks::add(mark);
}

// Delays of up to `span` microseconds, in scrambled order.
inline std::chrono::microseconds scrambled_delay(std::size_t index, int span) {
  return std::chrono::microseconds(index * 2654435761 % static_cast<std::size_t>(span));
}

template <class Pool>
Result tiny_tasks(Pool& pool, const Request& request) {
  return throughput(request,
                    [&](Marks::Mark* mark) { pool.execute([mark] { Marks::add(mark); }); });
}

// `parameter` rounds of `count` futures, after one untimed. `batch` returns the sum of 0..count-1.
template <class Batch>
Result batches(const Request& request, Batch batch) {
  double start = 0;
  for (int round = -1; round < request.parameter; ++round) {
    if (round == 0) start = nanos();
    require(batch() == request.count * (request.count - 1) / 2, "every future has its value");
  }
  return {(nanos() - start) / static_cast<double>(request.count * request.parameter)};
}

template <class Pool>
Result submit_then_get(const Request& request) {
  Pool pool(request.workers);
  const auto submit = [&](std::size_t value) { return pool.submit([value] { return value; }); };
  return batches(request, [&] {
    std::vector<decltype(submit(0))> futures;
    futures.reserve(request.count);
    for (std::size_t i = 0; i < request.count; ++i) futures.push_back(submit(i));
    std::size_t sum = 0;
    for (auto& future : futures) sum += std::move(future).get();
    return sum;
  });
}

// The median and the 99th percentile, with `parameter` microseconds of idleness before each.
template <class Pool>
Result round_trips(const Request& request) {
  Pool pool(request.workers);
  std::vector<double> times(request.count);
  for (std::size_t i = 0; i < request.count; ++i) {
    std::this_thread::sleep_for(std::chrono::microseconds(request.parameter));
    const double start = nanos();
    require(pool.submit([i] { return i; }).get() == i, "the future has its value");
    times[i] = nanos() - start;
  }
  return median_and_99th(std::move(times));
}

template <class Pool>
Workloads common_workloads() {
  Workloads workloads;
  workloads["tiny"] = [](const Request& request) {
    Pool pool(request.workers);
    return tiny_tasks(pool, request);
  };
  workloads["shared_ptr"] = [](const Request& request) {
    Pool pool(request.workers);
    return throughput(request, [&](Marks::Mark* mark) {
      // One for each producer, as a connection or a request would be.
      static thread_local const auto shared = std::make_shared<int>(1);
      pool.execute([mark, captured = shared] { Marks::add(mark); });
    });
  };
  workloads["big"] = [](const Request& request) {
    Pool pool(request.workers);
    return throughput(request, [&](Marks::Mark* mark) {
      std::array<Marks::Mark*, 16> capture{};
      capture.fill(mark);
      pool.execute([capture] { Marks::add(capture.back()); });
    });
  };
  workloads["burn"] = [](const Request& request) {
    Pool pool(request.workers);
    return throughput(request, [&](Marks::Mark* mark) {
      pool.execute([mark, rounds = request.parameter] { burn(rounds, mark); });
    });
  };
  // A pool without invoke_all does the same work with submit and get.
  workloads["submit"] = workloads["invoke_all"] = submit_then_get<Pool>;
  workloads["round_trip"] = round_trips<Pool>;
  workloads["create"] = [](const Request& request) {
    Marks marks(request.count);
    const double start = nanos();
    for (std::size_t i = 0; i < request.count; ++i) {
      Pool(request.workers).execute([mark = marks.at(i)] { Marks::add(mark); });
    }
    return Result{(marks.await_all() - start) / static_cast<double>(request.count)};
  };
  return workloads;
}

inline int serve(const Workloads& workloads) {
  std::string name;
  for (Request request; std::cin >> name >> request.producers >> request.workers >> request.count >>
                        request.parameter;) {
    const Result result = workloads.at(name)(request);
    std::cout << result[0] << ' ' << result[1] << '\n' << std::flush;
  }
  return 0;
}

}  // namespace bench
