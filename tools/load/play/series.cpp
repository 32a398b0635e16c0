#include "tools/load/play/series.hpp"

namespace poolprobe::load {
namespace {

constexpr Nanos kSlicesWanted = 360;
constexpr Nanos kMostSlices = 500;

void absorb(Slice& slice, const Slice& next) {
  for (const auto count :
       {&Counts::arrived, &Counts::started, &Counts::completed, &Counts::rejected, &Counts::dropped,
        &Counts::run_by_caller, &Counts::over_budget}) {
    slice.counts.*count += next.counts.*count;
  }
  for (const auto member : {&Gauges::threads, &Gauges::busy, &Gauges::queue, &Gauges::held_up}) {
    Gauge& gauge = slice.gauges.*member;
    gauge.peak = std::max(gauge.peak, (next.gauges.*member).peak);
    gauge.nanos += (next.gauges.*member).nanos;
  }
  slice.gauges.length += next.gauges.length;
  slice.wait_sum += next.wait_sum;
  slice.longest_wait = std::max(slice.longest_wait, next.longest_wait);
}

}  // namespace

double round_step(double least) {
  double power = 1;
  while (power > least) power /= 10;
  while (power * 10 <= least) power *= 10;
  for (const double factor : {1, 2, 5}) {
    if (power * factor >= least) return power * factor;
  }
  return power * 10;
}

Series::Series(Nanos expected_length)
    : slice_length_(std::llround(round_step(ratio(expected_length, kSlicesWanted)))) {}

Slice& Series::at(Nanos time) {
  while (time / slice_length_ >= kMostSlices) merge_pairs();
  const auto index = static_cast<std::size_t>(time / slice_length_);
  if (index >= slices_.size()) slices_.resize(index + 1);
  return slices_[index];
}

void Series::merge_pairs() {
  std::vector<Slice> merged((slices_.size() + 1) / 2);
  for (std::size_t i = 0; i < slices_.size(); ++i) absorb(merged[i / 2], slices_[i]);
  slices_ = std::move(merged);
  slice_length_ *= 2;
}

}  // namespace poolprobe::load
