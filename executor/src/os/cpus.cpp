#include "os/cpus.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <limits>

namespace juc::detail {
namespace {

// In CPUs. Version 2 writes "max" for no quota, and version 1 writes -1.
double quota_in(const std::string& folder) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? quota / period : std::numeric_limits<double>::infinity();
}

}  // namespace

int count_usable_cpus(const std::string& root) {
  std::array<cpu_set_t, 8> allowed{};  // the kernel has room for 8,192 CPUs at most
  sched_getaffinity(0, sizeof allowed, allowed.data());
  double cpus = CPU_COUNT_S(sizeof allowed, allowed.data());
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    // A container sees its own group at the top, whatever the path says.
    const std::string top = root + "/sys/fs/cgroup/" + controllers;
    for (path += '/'; path.find('/') != std::string::npos;) {
      path.erase(path.rfind('/'));
      cpus = std::min(cpus, quota_in(top + path));
    }
  }
  return std::max(1, static_cast<int>(std::ceil(cpus)));
}

}  // namespace juc::detail
