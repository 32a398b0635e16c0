// The run in a few hundred slices of equal length, which get longer if it goes on.
#pragma once

#include <vector>

#include "tools/load/play/result.hpp"

namespace poolprobe::load {

class Series {
 public:
  explicit Series(Nanos expected_length);

  // Valid until the next call.
  Slice& at(Nanos time);
  Nanos end_of_slice(Nanos time) const { return (time / slice_length_ + 1) * slice_length_; }

  Nanos slice_length() const { return slice_length_; }
  const std::vector<Slice>& slices() const { return slices_; }

 private:
  void merge_pairs();

  Nanos slice_length_;
  std::vector<Slice> slices_;
};

// The least of 1, 2, 5, 10, 20, ... (or 0.5, 0.2, ...) that is no less than `least`, which is
// positive.
double round_step(double least);

}  // namespace poolprobe::load
