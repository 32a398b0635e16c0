// Lengths of time, in memory that does not grow with their number.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/load/play/time.hpp"

namespace poolprobe::load {

// In milliseconds; all 0 if there were none.
struct Lengths {
  double mean = 0;
  double p50 = 0;
  double p99 = 0;
  double max = 0;
};

// The mean and the maximum are exact. A percentile is a length that was seen, and is below the true
// one by less than 0.4% or 1.1 microseconds.
class Histogram {
 public:
  void add(Nanos length);
  Lengths summary() const;

 private:
  struct Bucket {
    std::uint32_t count = 0;
    float least_ms = 0;
  };

  double percentile(std::int64_t percent) const;

  std::vector<Bucket> buckets_;
  std::int64_t count_ = 0;
  double sum_ = 0;
  Nanos most_ = 0;
};

}  // namespace poolprobe::load
