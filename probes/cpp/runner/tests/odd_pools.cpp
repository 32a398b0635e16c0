// odd-pools KIND FILE: a subject with one worker that does not block when idle.
#include <atomic>
#include <deque>
#include <mutex>
#include <thread>

#include "runner/std_future.hpp"

namespace {

namespace runner = poolprobe::runner;
using std::chrono::milliseconds;

class PollingPool final : public runner::Pool {
 public:
  explicit PollingPool(milliseconds interval)
      : worker_([this, interval](const std::stop_token& stop) {
          while (!stop.stop_requested()) {
            std::this_thread::sleep_for(interval);
            if (const auto job = next_job()) (*job)();
          }
        }) {}

  void execute(runner::Job job) override {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
  }

  runner::FuturePtr submit(runner::Job job) override {
    const auto task = std::make_shared<std::packaged_task<std::string()>>(job.body);
    const auto cancel = [this, id = job.id](bool) {
      const std::lock_guard lock(mutex_);
      return std::erase_if(jobs_, [id](const runner::Job& each) { return each.id == id; }) > 0;
    };
    auto future = std::make_shared<runner::StdFuture>(task->get_future(), cancel);
    job.body = [task] { return (*task)(), ""; };
    execute(std::move(job));
    return future;
  }

  void shutdown() override { worker_.request_stop(); }

 private:
  std::optional<runner::Job> next_job() {
    const std::lock_guard lock(mutex_);
    if (jobs_.empty()) return std::nullopt;
    runner::Job job = std::move(jobs_.front());
    jobs_.pop_front();
    return job;
  }

  std::mutex mutex_;
  std::deque<runner::Job> jobs_;
  std::jthread worker_;
};

}  // namespace

int main(int argc, char** argv) {
  const bool spins = std::string_view(argv[1]) == "spinning";
  const auto make_pool = [spins](runner::Context&) {
    return std::make_unique<PollingPool>(milliseconds(spins ? 0 : 20));
  };
  return runner::subject_main(argc - 1, argv + 1, make_pool,
                              {.quiet_period = milliseconds(spins ? 0 : 100)});
}
