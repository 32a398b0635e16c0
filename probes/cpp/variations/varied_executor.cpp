#include "variations/varied_executor.hpp"

#include <algorithm>
#include <list>
#include <mutex>

namespace poolprobe::variations {
namespace {

// Hands a task to the taker that began to wait last.
class LatestTakerQueue final : public juc::ForwardingQueue {
 public:
  using ForwardingQueue::ForwardingQueue;

  bool offer(juc::Task& task) override {
    std::unique_lock lock(mutex_);
    if (takers_.empty()) {
      lock.unlock();  // a scenario's hook may hold this thread in the offer
      if (!ForwardingQueue::offer(task)) return false;
      lock.lock();
      task = takers_.empty() ? juc::Task() : poll();
      if (!task) return true;
    }
    takers_.back()->task = std::move(task);
    takers_.back()->is_served.count_down();
    takers_.pop_back();
    return true;
  }

  juc::Task poll_for(juc::Duration timeout) override {
    Taker taker;
    std::unique_lock lock(mutex_);
    if (juc::Task task = ForwardingQueue::poll_for({})) return task;
    takers_.push_back(&taker);
    lock.unlock();
    bool was_interrupted = false;
    try {
      taker.is_served.await(timeout);
    } catch (const juc::InterruptedException&) {
      was_interrupted = true;
    }
    lock.lock();
    takers_.remove(&taker);
    if (was_interrupted && !taker.task) throw juc::InterruptedException();
    return std::move(taker.task);
  }

 private:
  struct Taker {
    juc::Task task;
    juc::CountDownLatch is_served{1};
  };

  std::mutex mutex_;
  std::list<Taker*> takers_;
};

class NewestFirstQueue final : public juc::ForwardingQueue {
 public:
  using ForwardingQueue::ForwardingQueue;

  bool offer(juc::Task& task) override {
    const juc::Ticket newest = task.ticket();
    if (!ForwardingQueue::offer(task)) return false;
    if (size() < 2) return true;
    std::vector<juc::Task> all = drain(std::numeric_limits<std::size_t>::max());
    if (!all.empty() && all.back().ticket() == newest) std::ranges::rotate(all, all.end() - 1);
    for (juc::Task& each : all) put(std::move(each));  // which passes no hook
    return true;
  }
};

// Set while this thread's offer must fail, so that the pool adds a worker.
thread_local bool refuses_next_offer = false;

class RefusingQueue final : public juc::ForwardingQueue {
 public:
  using ForwardingQueue::ForwardingQueue;

  bool offer(juc::Task& task) override {
    return !std::exchange(refuses_next_offer, false) && ForwardingQueue::offer(task);
  }
};

class VariedExecutor final : public juc::ThreadPoolExecutor {
 public:
  VariedExecutor(const Chosen& chosen, juc::PoolOptions options)
      : ThreadPoolExecutor(std::move(options)), chosen_(chosen) {}
  ~VariedExecutor() override { close(); }

  void execute(juc::Task task) override {
    if (has(kAcceptsAfterShutdown) && is_shutdown()) {
      get_queue().offer(task);  // it runs only if a worker is still draining
      return;
    }
    if (has(kReusesIdle) && !is_shutdown() && has_idle_worker() && get_queue().offer(task)) return;
    if (has(kGrowsFirst) && !has_idle_worker() && get_pool_size() < get_maximum_pool_size()) {
      refuses_next_offer = true;
      const bool is_taken = try_execute(task);
      refuses_next_offer = false;
      if (is_taken || (!is_shutdown() && get_queue().offer(task))) return;
      return reject(std::move(task));
    }
    ThreadPoolExecutor::execute(std::move(task));
  }

  void shutdown() override {
    if (has(kShutdownStops)) {
      ThreadPoolExecutor::shutdown_now();
    } else {
      ThreadPoolExecutor::shutdown();
    }
    if (has(kShutdownWaits)) await_the_end();
  }

  std::vector<juc::Task> shutdown_now() override {
    std::vector<juc::Task> dropped;
    if (has(kNeverInterrupts)) {
      dropped = get_queue().drain(std::numeric_limits<std::size_t>::max());
      ThreadPoolExecutor::shutdown();
    } else {
      dropped = ThreadPoolExecutor::shutdown_now();
    }
    for (const juc::Task& task : dropped) {
      if (has(kStopCancels) && task.future()) task.future()->cancel(false);
    }
    if (has(kStopWaits)) await_the_end();
    if (has(kStopReturnsNothing)) dropped.clear();
    return dropped;
  }

 private:
  bool has(Variation variation) const { return chosen_.contains(variation); }

  bool has_idle_worker() const { return get_pool_size() - get_active_count() > get_queue().size(); }

  // As a join of the threads does, it ignores interrupts.
  void await_the_end() {
    bool was_interrupted = false;
    while (!is_terminated()) {
      try {
        await_termination(juc::Duration::forever());
      } catch (const juc::InterruptedException&) {
        was_interrupted = true;
      }
    }
    if (was_interrupted) juc::this_thread::interrupt();
  }

  const Chosen& chosen_;
};

}  // namespace

std::unique_ptr<juc::ThreadPoolExecutor> make_varied_executor(const Chosen& chosen,
                                                              juc::PoolOptions options) {
  if (chosen.contains(kNewestFirst))
    options.queue = std::make_unique<NewestFirstQueue>(std::move(options.queue));
  if (chosen.contains(kWakesLatest))
    options.queue = std::make_unique<LatestTakerQueue>(std::move(options.queue));
  options.queue = std::make_unique<RefusingQueue>(std::move(options.queue));
  auto pool = std::make_unique<VariedExecutor>(chosen, std::move(options));
  if (chosen.contains(kPrestarted)) pool->prestart_all_core_threads();
  return pool;
}

}  // namespace poolprobe::variations
