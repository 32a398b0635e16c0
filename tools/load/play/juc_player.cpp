// Plays a load on juc's public API, in virtual time. LoadPlayer.java is its twin.
#include <utility>

#include "juc/juc.hpp"
#include "tools/load/play/event_scheduler.hpp"
#include "tools/load/play/players.hpp"

namespace poolprobe::load {
namespace {

std::unique_ptr<juc::BlockingQueue> queue_for(const Load::Pool& pool) {
  if (pool.queue == "array")
    return std::make_unique<juc::ArrayBlockingQueue>(*pool.capacity, pool.fair);
  if (pool.queue == "synchronous") return std::make_unique<juc::SynchronousQueue>(pool.fair);
  if (pool.queue == "priority") return std::make_unique<juc::PriorityBlockingQueue>();
  return std::make_unique<juc::LinkedBlockingQueue>(
      pool.capacity.value_or(juc::BlockingQueue::kUnbounded));
}

juc::RejectedExecutionHandler handler_for(const std::string& policy) {
  if (policy == "abort") return juc::AbortPolicy();
  if (policy == "caller_runs") return juc::CallerRunsPolicy();
  if (policy == "discard_oldest") return juc::DiscardOldestPolicy();
  return juc::DiscardPolicy();
}

// A `single` kind only hides a pool of one thread, whose queue could then not be read.
std::unique_ptr<juc::ThreadPoolExecutor> pool_for(const Load::Pool& pool,
                                                  juc::ThreadFactory factory) {
  using juc::Executors;
  if (pool.kind == "cached") return Executors::new_cached_thread_pool(std::move(factory));
  if (pool.kind.ends_with("scheduled"))
    return Executors::new_scheduled_thread_pool(pool.core, std::move(factory));
  if (pool.kind != "thread_pool")
    return Executors::new_fixed_thread_pool(pool.core, std::move(factory));
  auto executor = std::make_unique<juc::ThreadPoolExecutor>(
      juc::PoolOptions{.core_pool_size = pool.core,
                       .maximum_pool_size = pool.max,
                       .keep_alive = std::chrono::milliseconds(pool.keep_alive_ms),
                       .queue = queue_for(pool),
                       .thread_factory = std::move(factory),
                       .handler = handler_for(pool.policy)});
  executor->allow_core_thread_time_out(pool.allow_core_timeout);
  return executor;
}

// Lives on the submitting thread.
class JucPlayer {
 public:
  JucPlayer(const Load& load, std::uint64_t seed, EventScheduler& scheduler, Recorder& recorder)
      : load_(load), arrivals_(load, seed), scheduler_(scheduler), recorder_(recorder) {
    for (const Load::Semaphore& semaphore : load.semaphores)
      semaphores_.emplace_back(semaphore.permits);
  }

  void play() {
    for (; !arrivals_.are_over() && !recorder_.has_stopped(); arrivals_.advance()) {
      // A submitter that is behind goes straight on, since a real one offers tasks faster than idle
      // workers wake. So it may fill a short queue although there are threads to spare.
      const fibers::Instant due = start_ + arrivals_.time();
      if (due >= scheduler_.now()) scheduler_.sleep_until(due);
      submit();
    }
    scheduler_.sleep_until(start_ + phase_ends(load_).back());
    close_one();
    all_closed_.await();
    report(Event::kLook);
    is_over_ = true;
  }

 private:
  // One that is destroyed without having run was rejected or dropped.
  class Job {
   public:
    explicit Job(JucPlayer& player)
        : player_(&player), number_(player.arrivals_.number()), arrival_(player.arrivals_.time()) {}
    Job(Job&& other) noexcept
        : player_(std::exchange(other.player_, nullptr)),
          number_(other.number_),
          arrival_(other.arrival_) {}
    ~Job() {
      if (player_ != nullptr) player_->refused(arrival_);
    }

    void operator()() { std::exchange(player_, nullptr)->run(number_, arrival_); }

   private:
    JucPlayer* player_;
    std::int64_t number_;
    Nanos arrival_;
  };

  void submit() {
    ++open_;
    report(Event::kOffered);
    try {
      pool_->execute(Job(*this));
    } catch (const juc::RejectedExecutionException&) {
      // Ignored: the job has reported it.
    }
    report(Event::kLook);
  }

  void run(std::int64_t number, Nanos arrival) {
    const std::size_t is_on_caller = &scheduler_.current() == submitter_ ? 1 : 0;
    report(Event::kStarted, arrival, is_on_caller);
    for (std::size_t part = 0; part < load_.task.size() && !recorder_.has_stopped(); ++part) {
      run_part(load_.task[part].holds, arrivals_.length_of(number, part));
    }
    report(Event::kCompleted, arrival, is_on_caller);
    close_one();
  }

  void run_part(std::optional<std::size_t> holds, Nanos length) {
    if (holds) {
      report(Event::kAsked, 0, *holds);
      semaphores_[*holds].acquire();
      report(Event::kAcquired, 0, *holds);
    }
    if (!recorder_.has_stopped()) juc::this_thread::sleep(std::chrono::nanoseconds(length));
    if (holds) {
      report(Event::kReleased, 0, *holds);
      semaphores_[*holds].release();
    }
  }

  void refused(Nanos arrival) {
    report(Event::kRefused, arrival);
    close_one();
  }

  void close_one() {
    if (--open_ == 0) all_closed_.count_down();
  }

  std::optional<juc::ThreadSpec> make_thread(juc::Task worker_loop) {
    return juc::ThreadSpec{.body = [this, loop = std::move(worker_loop)]() mutable {
      loop();
      report(Event::kLook);
    }};
  }

  void report(Event::Kind kind, Nanos arrival = 0, std::size_t detail = 0) {
    if (is_over_) return;
    recorder_.record({.kind = kind,
                      .time = scheduler_.now() - start_,
                      .arrival = arrival,
                      .detail = detail,
                      .threads = pool_->get_worker_count(),
                      .queue = pool_->get_queue().size()});
  }

  const Load& load_;
  Arrivals arrivals_;
  EventScheduler& scheduler_;
  Recorder& recorder_;
  const fibers::Instant start_ = scheduler_.now();
  const fibers::ThreadLocals* const submitter_ = &scheduler_.current();
  std::deque<juc::Semaphore> semaphores_;
  std::int64_t open_ = 1;  // jobs whose fate is open, and the traffic itself
  juc::CountDownLatch all_closed_{1};
  bool is_over_ = false;
  // Last, since its destructor waits for the workers.
  const std::unique_ptr<juc::ThreadPoolExecutor> pool_ =
      pool_for(load_.pool, [this](juc::Task loop) { return make_thread(std::move(loop)); });
};

}  // namespace

Result play_on_juc(const Load& load, std::uint64_t seed, const OnPercent& on_percent) {
  Recorder recorder(load, seed, on_percent);
  EventScheduler scheduler;
  scheduler.run([&] { JucPlayer(load, seed, scheduler, recorder).play(); });
  return recorder.result();
}

}  // namespace poolprobe::load
