#include "harness/suite/schedule.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <mutex>
#include <thread>

namespace poolprobe {
namespace {

using JobClock = std::chrono::steady_clock;
using JobTime = JobClock::duration;

constexpr JobTime kUnmeasuredSpacing = std::chrono::milliseconds(10);
constexpr JobTime kWidestSpacing = std::chrono::milliseconds(250);

// Returns how long each job took.
std::vector<JobTime> run_spaced(const std::vector<const Job*>& jobs, unsigned width,
                                JobTime spacing, std::atomic<bool>& stopped) {
  std::vector<JobTime> times(jobs.size());
  std::atomic<std::size_t> next = 0;
  std::mutex start_mutex;
  JobClock::time_point next_start;
  const auto work = [&] {
    for (std::size_t index = next++; index < jobs.size() && !stopped; index = next++) {
      {
        const std::scoped_lock lock(start_mutex);
        if (!stopped) std::this_thread::sleep_until(next_start);
        next_start = JobClock::now() + spacing;
      }
      const auto start = JobClock::now();
      try {
        if (!stopped && !jobs[index]->run()) stopped = true;
      } catch (...) {
        stopped = true;
        throw;
      }
      times[index] = JobClock::now() - start;
    }
  };
  std::vector<std::future<void>> workers(std::min<std::size_t>(width, jobs.size()));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
  return times;
}

}  // namespace

Parallelism parallelism(unsigned jobs, unsigned timed_per_core) {
  if (jobs > 0) return {jobs, jobs};
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  // Past this, the harness would run out of file descriptors before it gained speed.
  constexpr int kMostCores = 8;
  const auto cores = static_cast<unsigned>(std::clamp(CPU_COUNT(&allowed), 1, kMostCores));
  return {cores, cores * timed_per_core};
}

void run_jobs(const std::vector<Job>& jobs, Parallelism width) {
  std::vector<const Job*> untimed, timed;
  for (const Job& job : jobs) (job.timed ? timed : untimed).push_back(&job);
  std::atomic<bool> stopped = false;
  std::vector<JobTime> times = run_spaced(untimed, width.untimed, JobTime::zero(), stopped);
  std::sort(times.begin(), times.end());
  const JobTime median = times.empty() ? kUnmeasuredSpacing : times[times.size() / 2];
  // This leaves half of the cores' time free for probes that wake up.
  run_spaced(timed, width.timed, std::min(2 * median / width.untimed, kWidestSpacing), stopped);
}

}  // namespace poolprobe
