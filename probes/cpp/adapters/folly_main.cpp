// poolprobe-folly: folly's CPUThreadPoolExecutor as a subject.
#include <folly/executors/CPUThreadPoolExecutor.h>
#include <folly/executors/task_queue/LifoSemMPMCQueue.h>
#include <folly/executors/thread_factory/ThreadFactory.h>

#include "runner/std_future.hpp"

namespace poolprobe::runner {
namespace {

using Executor = folly::CPUThreadPoolExecutor;

class ScenarioFactory final : public folly::ThreadFactory {
 public:
  explicit ScenarioFactory(ThreadMaker make) : make_(std::move(make)) {}

  std::thread newThread(folly::Func&& loop) override {
    const std::shared_ptr<WorkerThread> thread = make_();
    if (!thread) throw Unsupported("way for a factory to make no thread");
    if (thread->must_fail_to_start()) throw juc::ThreadStartException("cannot start a thread");
    return std::thread([thread, loop = std::move(loop)]() mutable {
      thread->enter();
      loop();
    });
  }

  const std::string& getNamePrefix() const override { return prefix_; }

 private:
  const ThreadMaker make_;
  const std::string prefix_ = "worker";
};

// The most threads, then the fewest.
std::pair<std::size_t, std::size_t> thread_counts(Context& context) {
  if (context.core() < 0 || context.max() < 0) throw Unsupported("negative size");
  return {context.max(), context.core()};
}

std::unique_ptr<folly::BlockingQueue<Executor::CPUTask>> make_queue(Context& context) {
  const std::string kind = context.queue();
  if (kind != "linked" && kind != "array") throw Unsupported(kind + " queue");
  const std::optional<int> capacity = context.capacity();
  if (!capacity) return Executor::makeDefaultQueue();
  if (*capacity < 0) throw Unsupported("negative capacity");
  return std::make_unique<folly::LifoSemMPMCQueue<Executor::CPUTask>>(*capacity);
}

class FollyPool final : public Pool {
 public:
  explicit FollyPool(Context& context)
      : pool_(thread_counts(context), make_queue(context),
              std::make_shared<ScenarioFactory>(context.thread_factory())) {
    pool_.setThreadDeathTimeout(context.keep_alive().as<std::chrono::milliseconds>());
  }

  void execute(Job job) override { add(std::move(job)); }

  FuturePtr submit(Job job) override {
    std::packaged_task<std::string()> task(std::move(job));
    auto future = std::make_shared<StdFuture>(task.get_future());
    add(std::move(task));
    return future;
  }

  // Both of folly's ways to stop wait for the threads.
  void shutdown() override { pool_.join(); }

  std::vector<JobId> shutdown_now() override {
    pool_.stop();
    return {};  // what was queued stays inside
  }

  void set(const std::string& key, std::int64_t value) override {
    if (key != "max" || value < 0) return Pool::set(key, value);
    pool_.setNumThreads(static_cast<std::size_t>(value));
  }

  std::optional<std::int64_t> get(const std::string& field) override {
    if (field == "pool_size") return pool_.numActiveThreads();
    if (field == "active_count") return pool_.getPoolStats().activeThreadCount;
    if (field == "queue_size") return pool_.getTaskQueueSize();
    if (field == "max") return pool_.numThreads();
    return std::nullopt;
  }

 private:
  template <class F>
  void add(F function) {
    try {
      pool_.add([function = std::move(function)]() mutable { function(); });
    } catch (const folly::QueueFullException& full) {
      throw juc::RejectedExecutionException(full.what());
    }
  }

  Executor pool_;
};

}  // namespace
}  // namespace poolprobe::runner

int main(int argc, char** argv) {
  return poolprobe::runner::subject_main<poolprobe::runner::FollyPool>(argc, argv,
                                                                       {.lacks = {"interruption"}});
}
