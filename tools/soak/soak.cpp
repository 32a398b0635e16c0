// poolprobe-soak TASKS SEED [--scarce-threads]: many threads feed pools amid resizing, cancels and
// shutdowns. Fails unless every task ends in exactly one way.
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <fstream>
#include <iostream>
#include <juc/juc.hpp>
#include <latch>
#include <random>
#include <thread>

namespace {

using namespace std::chrono_literals;
using Random = std::minstd_rand;

constexpr std::size_t kProducers = 6;
constexpr std::size_t kTasksPerPool = 12'000;

enum Fate { kRan, kRejected, kRemoved, kReturned, kCancelled, kNoThread, kFates };
constexpr std::array kFateNames{"ran",      "rejected",  "removed",
                                "returned", "cancelled", "refused for want of a thread"};

struct Totals {
  std::array<std::size_t, kFates> fates{};
  std::size_t failed_starts = 0;
  std::size_t faults = 0;
};

struct Ledger {
  struct Entry {
    std::array<std::atomic<std::uint8_t>, kFates> fates{};
    std::atomic<bool> cancel_sent{false};
    std::atomic<bool> saw_interrupt{false};
    std::optional<juc::Future<void>> future;
    bool start_failed = false;  // in Java too, such a task may still have been queued
  };

  void note(const juc::Task& task, Fate fate) { ++entries.at(task.label().id).fates.at(fate); }

  std::vector<Entry> entries = std::vector<Entry>(kTasksPerPool);
  std::atomic<bool> stopping{false};
  std::atomic<std::size_t> offered{0};
  std::atomic<int> terminations{0};
};

std::unique_ptr<juc::BlockingQueue> any_queue(Random& random) {
  const bool fair = random() % 2 == 0;
  switch (random() % 4) {
    case 0:
      return std::make_unique<juc::ArrayBlockingQueue>(1 + random() % 4000, fair);
    case 1:
      return std::make_unique<juc::PriorityBlockingQueue>();
    case 2:
      return std::make_unique<juc::SynchronousQueue>(fair);
    default:
      return std::make_unique<juc::LinkedBlockingQueue>();
  }
}

std::unique_ptr<juc::ThreadPoolExecutor> any_pool(Random& random, Ledger& ledger,
                                                  std::size_t stack_size) {
  const auto factory = [stack_size](juc::Task loop) {
    return juc::ThreadSpec{"soak", std::move(loop), [](auto&, auto&) {}, stack_size};
  };
  const auto handler = [&ledger](const juc::Task& task, auto&) { ledger.note(task, kRejected); };
  const juc::Hooks hooks{.terminated = [&ledger] { ++ledger.terminations; }};
  const int core = static_cast<int>(random() % 4);
  if (random() % 6 == 0) {
    auto pool = std::make_unique<juc::ScheduledThreadPoolExecutor>(
        juc::ScheduledPoolOptions{core, factory, handler, hooks});
    pool->set_remove_on_cancel_policy(random() % 2 == 0);
    return pool;
  }
  return std::make_unique<juc::ThreadPoolExecutor>(
      juc::PoolOptions{core, 8, std::chrono::microseconds(1 + random() % 200), any_queue(random),
                       factory, handler, hooks});
}

void feed(juc::ThreadPoolExecutor& pool, Ledger& ledger, std::size_t first, Random random) {
  // A scheduled pool wraps what `execute` gets, and a wrapper's cancellation cannot be seen.
  const bool is_scheduled = dynamic_cast<juc::ScheduledThreadPoolExecutor*>(&pool) != nullptr;
  for (std::size_t id = first; id < kTasksPerPool; id += kProducers, ++ledger.offered) {
    Ledger::Entry& entry = ledger.entries[id];
    const auto dice = random() % 1000;
    const auto job = juc::labelled({std::int64_t(id), std::int64_t(dice % 5)}, [&, dice] {
      ++entry.fates[kRan];
      if (dice % 50 == 7) std::this_thread::yield();
      entry.saw_interrupt = juc::this_thread::is_interrupted() && !ledger.stopping;
      if (dice == 999) throw std::runtime_error("this ends a worker");
    });
    try {
      juc::Ticket ticket;
      if (dice < 400 || is_scheduled) {
        ticket = entry.future.emplace(pool.submit(job)).ticket();
      } else {
        juc::Task task = job;
        ticket = task.ticket();
        pool.execute(std::move(task));
      }
      if (dice < 100) {
        if (dice < 5) std::this_thread::yield();
        entry.cancel_sent = true;
        entry.future->cancel(dice % 2 == 1);
      } else if (dice % 200 == 150 && pool.remove(ticket)) {
        ++entry.fates[kRemoved];
      }
    } catch (const juc::ThreadStartException&) {
      entry.start_failed = true;
    }
  }
}

void meddle(juc::ThreadPoolExecutor& pool, Random& random, Totals& totals) {
  const int size = static_cast<int>(random() % 9);
  try {
    const std::array<std::function<void()>, 6> changes{
        [&] { pool.set_core_pool_size(std::min(size, pool.get_maximum_pool_size())); },
        [&] { pool.set_maximum_pool_size(std::max({1, size, pool.get_core_pool_size()})); },
        [&] { pool.set_keep_alive_time(std::chrono::microseconds(1 + size * 30)); },
        [&] { pool.allow_core_thread_time_out(size % 2 == 0); },
        [&] { pool.prestart_core_thread(); },
        [&] { pool.purge(); }};
    changes.at(random() % changes.size())();
  } catch (const juc::ThreadStartException&) {
    ++totals.failed_starts;
  }
  std::this_thread::sleep_for(50us);
}

void audit(Ledger& ledger, Totals& totals) {
  const auto fault = [&](const std::string& what) {
    if (++totals.faults <= 10) std::cout << "FAULT: " << what << '\n';
  };
  if (ledger.terminations != 1) fault("`terminated` did not run exactly once");
  for (Ledger::Entry& entry : ledger.entries) {
    const auto count = [&] {
      int sum = 0;
      for (const auto& fate : entry.fates) sum += fate;
      return sum;
    };
    const bool cancelled = entry.future && entry.future->is_cancelled();
    if (count() == 0 && cancelled) ++entry.fates[kCancelled];
    if (count() == 0 && entry.start_failed) ++entry.fates[kNoThread];
    if (count() != 1) fault("a task ended in " + std::to_string(count()) + " ways");
    if (entry.saw_interrupt && !entry.cancel_sent) fault("an interrupt reached the wrong task");
    if (entry.future && entry.fates[kRan] > 0 && !entry.future->is_done()) {
      fault("a task ran, but its future is pending");
    }
    totals.failed_starts += entry.start_failed ? 1 : 0;
    for (std::size_t fate = 0; fate < kFates; ++fate) totals.fates.at(fate) += entry.fates.at(fate);
  }
}

void soak_one_pool(Random& random, std::size_t stack_size, Totals& totals) {
  Ledger ledger;
  auto pool = any_pool(random, ledger, stack_size);
  const auto stop_now = [&] {
    ledger.stopping = true;
    for (const juc::Task& task : pool->shutdown_now()) ledger.note(task, kReturned);
  };
  {
    // All are made before any feeds, so that the pool cannot use up the room for them.
    std::latch start(kProducers);
    std::vector<std::jthread> producers;
    producers.reserve(kProducers);
    for (std::size_t i = 0; i < kProducers; ++i) {
      producers.emplace_back([&, i, seed = random()] {
        start.arrive_and_wait();
        feed(*pool, ledger, i, Random(seed));
      });
    }
    const std::size_t stop_at = kTasksPerPool - random() % (kTasksPerPool / 2);
    while (ledger.offered < stop_at) meddle(*pool, random, totals);
    random() % 2 == 0 ? pool->shutdown() : stop_now();
  }
  // As in Java, nothing retries a failed start, so only then may tasks be left without a worker.
  const auto give_up_at = std::chrono::steady_clock::now() + 60s;
  while (!pool->await_termination(10ms)) {
    if (stack_size != 0 && pool->get_worker_count() == 0) stop_now();
    if (std::chrono::steady_clock::now() < give_up_at) continue;
    std::cout << "FAULT: a pool did not terminate\n" << std::flush;
    std::_Exit(1);
  }
  pool.reset();
  audit(ledger, totals);
}

// Leaves address space for three stacks of the size returned, and enough for everything else.
std::size_t limit_address_space() {
  constexpr std::size_t kStack = std::size_t{2} << 30;
  mallopt(M_ARENA_MAX, 2);  // each arena reserves 64 MiB of it
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE)) + kStack * 7 / 2;
  const rlimit limit{bytes, bytes};
  if (setrlimit(RLIMIT_AS, &limit) != 0) throw std::system_error(errno, std::generic_category());
  return kStack;
}

}  // namespace

int main(int argc, char** argv) {
  const bool scarce = argc == 4 && std::string_view(argv[3]) == "--scarce-threads";
  if (argc != 3 && !scarce) {
    std::cerr << "usage: poolprobe-soak TASKS SEED [--scarce-threads]\n";
    return 2;
  }
  const std::size_t stack_size = scarce ? limit_address_space() : 0;
  Random random(std::stoul(argv[2]));
  Totals totals;
  std::size_t tasks = 0;
  for (; tasks < std::stoul(argv[1]); tasks += kTasksPerPool) {
    soak_one_pool(random, stack_size, totals);
  }
  std::cout << tasks << " tasks on " << tasks / kTasksPerPool << " pools:";
  for (std::size_t fate = 0; fate < kFates; ++fate) {
    std::cout << ' ' << totals.fates.at(fate) << ' ' << kFateNames.at(fate) << ',';
  }
  std::cout << ' ' << totals.failed_starts << " failed starts, " << totals.faults << " faults\n";
  if (scarce && (totals.failed_starts == 0 || totals.fates[kRan] == 0)) {
    std::cout << "FAULT: the limit should have refused some threads, and not all\n";
    return 1;
  }
  return totals.faults == 0 ? 0 : 1;
}
