// poolprobe fuzz: generated scenarios, on a warm JDK and on the subject.
#pragma once

#include <cstdint>

#include "harness/commands/commands.hpp"

namespace poolprobe {

struct FuzzOptions {
  std::uint64_t seed = 1;
  std::uint64_t first = 1;
  std::uint64_t count = 1000;
  SubjectOptions subject;  // its java_home names the reference
  unsigned jobs = 0;
  std::string out = "fuzz-findings";
  bool print = false;
};

int fuzz_command(const FuzzOptions& options);

}  // namespace poolprobe
