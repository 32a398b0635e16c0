// Runs many probes at once without making the timed ones late.
#pragma once

#include <functional>
#include <vector>

namespace poolprobe {

struct Job {
  bool timed = false;
  std::function<bool()> run;  // returns false to have no further job started
};

struct Parallelism {
  unsigned untimed = 1;  // jobs at once
  unsigned timed = 1;
};

inline constexpr unsigned kTimedProbesPerCore = 12;
inline constexpr unsigned kTimedJvmsPerCore = 4;  // each costs memory and a slow start

// `jobs` at once, or if that is 0, one untimed or `timed_per_core` timed jobs for each core.
Parallelism parallelism(unsigned jobs, unsigned timed_per_core);

// Untimed jobs go first and keep the cores busy. Timed jobs mostly sleep, so many overlap; they
// start one by one, spaced by what an untimed job took, which reflects both the subject's start-up
// cost and the machine's load. A job that throws a Shortage is run again, with fewer beside it. Any
// other exception, or a Shortage with none beside it, stops further starts and is thrown on.
void run_jobs(const std::vector<Job>& jobs, Parallelism width);

}  // namespace poolprobe
