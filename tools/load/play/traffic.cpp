#include "tools/load/play/traffic.hpp"

#include <algorithm>
#include <numbers>

namespace poolprobe::load {
namespace {

constexpr std::size_t kGapStream = 0;
constexpr std::uint64_t kGoldenGamma = 0x9e3779b97f4a7c15;

// The finaliser of SplitMix64.
std::uint64_t scramble(std::uint64_t z) {
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

// By Box and Muller. The standard library's distributions differ between its makers.
double normal_from(double first, double second) {
  return std::sqrt(-2 * std::log(first)) * std::cos(2 * std::numbers::pi * second);
}

}  // namespace

std::vector<Nanos> phase_ends(const Load& load) {
  std::vector<Nanos> ends;
  ends.reserve(load.traffic.size());
  Nanos end = 0;
  for (const Load::Phase& phase : load.traffic)
    ends.push_back(end += nanos_of(phase.seconds, kSecond));
  return ends;
}

Arrivals::Arrivals(const Load& load, std::uint64_t seed)
    : load_(load), key_(scramble(seed + kGoldenGamma)), ends_(phase_ends(load)) {
  advance();
}

// Strictly between 0 and 1.
double Arrivals::uniform(std::int64_t task, std::size_t stream) const {
  const std::uint64_t stream_key = scramble(key_ + stream * kGoldenGamma);
  const std::uint64_t bits = scramble(stream_key + static_cast<std::uint64_t>(task) * kGoldenGamma);
  return (static_cast<double>(bits >> 12) + 0.5) * 0x1p-52;
}

double Arrivals::next_offset(const Load::Phase& phase) {
  if (phase.per_second == 0) return phase.seconds;
  if (phase.is_even) return static_cast<double>(number_ - first_of_phase_) / phase.per_second;
  return offset_ - std::log(uniform(draws_++, kGapStream)) / phase.per_second;
}

void Arrivals::advance() {
  ++number_;
  for (; phase_ < ends_.size(); ++phase_) {
    const Load::Phase& phase = load_.traffic[phase_];
    offset_ = std::min(next_offset(phase), phase.seconds);
    time_ = (phase_ == 0 ? 0 : ends_[phase_ - 1]) + nanos_of(offset_, kSecond);
    if (time_ < ends_[phase_]) return;
    offset_ = 0;
    first_of_phase_ = number_;
  }
  time_ = kEndOfTime;
}

Nanos Arrivals::length_of(std::int64_t task, std::size_t part) const {
  const Load::Part& typed = load_.task[part];
  const std::size_t stream = kGapStream + 1 + 2 * part;
  double ms = typed.ms;
  if (typed.spread == Load::Part::kExponential) {
    ms *= -std::log(uniform(task, stream));
  } else if (typed.spread == Load::Part::kLognormal) {
    const double normal = normal_from(uniform(task, stream), uniform(task, stream + 1));
    ms *= std::exp(typed.sigma * (normal - typed.sigma / 2));
  }
  // Keeps the farthest tail from overflowing the clock.
  return nanos_of(std::min(ms, in_units(kYear, kMillisecond)), kMillisecond);
}

}  // namespace poolprobe::load
