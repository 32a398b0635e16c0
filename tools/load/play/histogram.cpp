#include "tools/load/play/histogram.hpp"

#include <algorithm>
#include <bit>

namespace poolprobe::load {
namespace {

// 256 buckets for each power of two, none of them narrower than 1,024 ns.
std::size_t bucket_of(Nanos length) {
  constexpr int kBitsKept = 9;
  const std::uint64_t ticks = static_cast<std::uint64_t>(length) >> 10;
  const int dropped = std::max(0, 64 - std::countl_zero(ticks) - kBitsKept);
  return (static_cast<std::size_t>(dropped) << (kBitsKept - 1)) + (ticks >> dropped);
}

}  // namespace

void Histogram::add(Nanos length) {
  const std::size_t index = bucket_of(length);
  if (index >= buckets_.size()) buckets_.resize(index + 1);
  Bucket& bucket = buckets_[index];
  const auto ms = static_cast<float>(in_units(length, kMillisecond));
  bucket.least_ms = bucket.count++ == 0 ? ms : std::min(bucket.least_ms, ms);
  ++count_;
  sum_ += static_cast<double>(length);
  most_ = std::max(most_, length);
}

double Histogram::percentile(std::int64_t percent) const {
  std::int64_t rank = (count_ * percent + 99) / 100;
  auto bucket = buckets_.begin();
  while ((rank -= bucket->count) > 0) ++bucket;
  // Without the digits that a float makes up.
  return in_units(std::min(nanos_of(bucket->least_ms, kMillisecond), most_), kMillisecond);
}

Lengths Histogram::summary() const {
  if (count_ == 0) return {};
  return {.mean = in_units(sum_ / static_cast<double>(count_), kMillisecond),
          .p50 = percentile(50),
          .p99 = percentile(99),
          .max = in_units(most_, kMillisecond)};
}

}  // namespace poolprobe::load
