// Running short of processes, threads or file descriptors.
#pragma once

#include <string>

#include "harness/errors.hpp"

namespace poolprobe {

// A probe could not be run for want of something that other probes may be holding. Nothing was
// observed, so run_jobs tries it again with fewer at once. what() names the limit.
class Shortage : public SetupError {
 public:
  static Shortage of_processes(const std::string& failure);
  static Shortage of_descriptors(const std::string& failure);

 private:
  using SetupError::SetupError;
};

// Throws a Shortage if `error`, an errno value, means one, and otherwise a SetupError.
[[noreturn]] void throw_system_error(const std::string& failure, int error);

// Whether a child's last words are what dash, a JVM or strerror say at the limit on processes.
bool tells_of_refused_thread(std::string_view errors);

// How many children the limit on open files leaves room for; at least 1.
unsigned children_that_fit();

}  // namespace poolprobe
