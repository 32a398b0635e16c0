// How many CPUs the process may use.
#pragma once

#include <string>

namespace juc::detail {

// By its affinity mask, and by the tightest quota of its cgroup and of those above. A test may pass
// another `root` in place of the file system's.
int count_usable_cpus(const std::string& root = "");

}  // namespace juc::detail
