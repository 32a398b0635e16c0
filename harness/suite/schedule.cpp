#include "harness/suite/schedule.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "harness/system/limits.hpp"

namespace poolprobe {
namespace {

using JobClock = std::chrono::steady_clock;
using JobTime = JobClock::duration;

constexpr JobTime kUnmeasuredSpacing = std::chrono::milliseconds(10);
constexpr JobTime kWidestSpacing = std::chrono::milliseconds(250);

// One batch of jobs, shared by the threads that run them.
class Batch {
 public:
  Batch(const std::vector<const Job*>& jobs, JobTime spacing, std::atomic<bool>& stopped)
      : waiting_(jobs.begin(), jobs.end()), spacing_(spacing), stopped_(stopped) {}

  // Returns how long each job took.
  std::vector<JobTime> run(std::size_t width) {
    // After a shortage every probe has ended, and what is left starts again at half the width.
    for (; !waiting_.empty() && !stopped_; width = std::max<std::size_t>(width / 2, 1)) {
      shortage_ = nullptr;
      width = std::min(width, waiting_.size());
      work_on_threads(width);
      if (shortage_ && width == 1) std::rethrow_exception(shortage_);
    }
    return std::move(times_);
  }

 private:
  void work_on_threads(std::size_t count) {
    std::vector<std::future<void>> helpers;
    try {
      while (helpers.size() + 1 < count)
        helpers.push_back(std::async(std::launch::async, [this] { work(); }));
    } catch (const std::system_error&) {
      // Ignored: the threads that did start do the work.
    }
    work();
    for (auto& helper : helpers) helper.get();
  }

  void work() {
    while (const Job* job = next_job()) {
      const auto start = JobClock::now();
      try {
        if (!job->run()) stopped_ = true;
        const std::scoped_lock lock(mutex_);
        times_.push_back(JobClock::now() - start);
      } catch (const Shortage&) {
        const std::scoped_lock lock(mutex_);
        shortage_ = std::current_exception();
        waiting_.push_front(job);
      } catch (...) {
        stopped_ = true;
        throw;
      }
    }
  }

  // Null when there is none to start. Waits for the job's turn.
  const Job* next_job() {
    const std::scoped_lock turn(turn_mutex_);
    std::unique_lock lock(mutex_);
    if (stopped_ || shortage_ || waiting_.empty()) return nullptr;
    const Job* job = waiting_.front();
    waiting_.pop_front();
    lock.unlock();
    std::this_thread::sleep_until(next_start_);
    next_start_ = JobClock::now() + spacing_;
    return stopped_ ? nullptr : job;
  }

  std::mutex mutex_;
  std::deque<const Job*> waiting_;
  std::vector<JobTime> times_;
  std::exception_ptr shortage_;

  std::mutex turn_mutex_;
  JobClock::time_point next_start_;
  const JobTime spacing_;
  std::atomic<bool>& stopped_;
};

}  // namespace

Parallelism parallelism(unsigned jobs, unsigned timed_per_core) {
  if (jobs > 0) return {jobs, jobs};
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  // Past this, the harness gains no speed.
  constexpr int kMostCores = 8;
  const auto cores = static_cast<unsigned>(std::clamp(CPU_COUNT(&allowed), 1, kMostCores));
  return {cores, cores * timed_per_core};
}

void run_jobs(const std::vector<Job>& jobs, Parallelism width) {
  std::vector<const Job*> untimed, timed;
  for (const Job& job : jobs) (job.timed ? timed : untimed).push_back(&job);
  width = {std::min(width.untimed, children_that_fit()),
           std::min(width.timed, children_that_fit())};
  std::atomic<bool> stopped = false;
  std::vector<JobTime> times = Batch(untimed, JobTime::zero(), stopped).run(width.untimed);
  std::sort(times.begin(), times.end());
  const JobTime median = times.empty() ? kUnmeasuredSpacing : times[times.size() / 2];
  // This leaves half of the cores' time free for probes that wake up.
  Batch(timed, std::min(2 * median / width.untimed, kWidestSpacing), stopped).run(width.timed);
}

}  // namespace poolprobe
