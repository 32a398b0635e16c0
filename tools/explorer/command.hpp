// `poolprobe explore`: searches each file, judges it, and prints what it found.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace poolprobe::explorer {

struct ExploreOptions {
  std::vector<std::string> paths;
  int preemptions = 2;
  std::uint64_t most_schedules = 1'000'000;
  std::uint64_t random_schedules = 1000;
  std::uint64_t seed = 1;
  std::string replay;
  std::string expected;
  bool brief = false;
  bool jdk = false;
  std::uint32_t jdk_runs = 1000;
  std::string java_home;
};

// Returns the exit status.
int explore(const ExploreOptions& options);

}  // namespace poolprobe::explorer
