// poolprobe fuzz: generated scenarios, on a warm JDK and on the subject.
#pragma once

#include <cstdint>

#include "harness/commands/commands.hpp"
#include "harness/fuzz/generator.hpp"

namespace poolprobe {

inline const std::map<std::string, fuzz::Shape> kShapes{{"mixed", fuzz::Shape::mixed},
                                                        {"plain", fuzz::Shape::plain},
                                                        {"wide", fuzz::Shape::wide},
                                                        {"timed", fuzz::Shape::timed},
                                                        {"graph", fuzz::Shape::graph}};

struct FuzzOptions {
  std::uint64_t seed = 1;
  std::uint64_t first = 1;
  std::uint64_t count = 1000;
  std::string shape = "mixed";  // a key of kShapes
  SubjectOptions subject;       // its java_home names the reference
  unsigned jobs = 0;
  std::string out = "fuzz-findings";
  bool print = false;
};

int fuzz_command(const FuzzOptions& options);

}  // namespace poolprobe
