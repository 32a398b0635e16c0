#include <csignal>
#include <iostream>
#include <juc/juc.hpp>
#include <syncstream>

using namespace std::chrono_literals;

thread_local std::string mdc = "none";

void info(const std::string& text) {
  std::osyncstream(std::cout) << "[" << mdc << "] " << text << '\n' << std::flush;
}

juc::Task with_mdc(juc::Task task) {
  return [context = mdc, task = std::move(task)]() mutable {
    mdc = context;
    task();
  };
}

struct Vendor {
  std::string name;
  int price;
  juc::Duration latency, timeout;

  std::string quote() const {
    juc::this_thread::sleep(latency);
    return name + " quotes " + std::to_string(price) + " for " + mdc;
  }
};

struct OrderService {
  const std::vector<Vendor> vendors{{"acme", 120, 10ms, 1min},
                                    {"initech", 80, juc::Duration::forever(), 100ms},
                                    {"globex", 95, 20ms, 1min}};
  juc::CountDownLatch warm_up{3};
  juc::ThreadPoolExecutor pool{{.core_pool_size = 4,
                                .queue = std::make_unique<juc::ArrayBlockingQueue>(16),
                                .task_decorator = with_mdc}};
  juc::ScheduledThreadPoolExecutor timers{{.core_pool_size = 1, .task_decorator = with_mdc}};

  void beat() {
    if (warm_up.get_count() > 0) info("beat " + std::to_string(4 - warm_up.get_count()));
    warm_up.count_down();
  }

  void start() {
    mdc = "health";
    timers.schedule_at_fixed_rate([this] { beat(); }, 0ms, 50ms);
    warm_up.await();
  }

  void order(const std::string& id) {
    mdc = id;
    std::vector<juc::CompletableFuture<std::string>> quotes;
    for (const Vendor& vendor : vendors) {
      auto quote = juc::supply_async([vendor] { return vendor.quote(); }, pool);
      quote.complete_on_timeout(vendor.name + " timed out", vendor.timeout);
      quotes.push_back(quote);
    }
    for (const auto& quote : quotes) info(quote.join());
  }

  void stop() {
    mdc = "stop";
    info("draining");
    pool.stop_gracefully(500ms);
    if (pool.await_termination(1min))
      info(std::to_string(pool.get_completed_task_count()) + " calls ended");
    timers.shutdown();
  }
};

int main() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  OrderService service;
  service.start();
  for (const char* id : {"order-1", "order-2"}) service.order(id);
  mdc = "main";
  info("waiting for SIGTERM");

  int received = 0;
  sigwait(&signals, &received);
  service.stop();
}
