// Times in a run, which begins at 0.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace poolprobe::load {

using Nanos = std::int64_t;

inline constexpr Nanos kMillisecond = 1'000'000;
inline constexpr Nanos kSecond = 1'000'000'000;
inline constexpr Nanos kYear = kSecond * 86'400 * 365;
inline constexpr Nanos kEndOfTime = std::numeric_limits<Nanos>::max();

inline Nanos nanos_of(double amount, Nanos unit) {
  return std::llround(amount * static_cast<double>(unit));
}

template <class Number>
double in_units(Number nanos, Nanos unit) {
  return static_cast<double>(nanos) / static_cast<double>(unit);
}

}  // namespace poolprobe::load
