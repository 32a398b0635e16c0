/// @file
/// The type of every timeout, delay and period.
#pragma once

#include <chrono>
#include <cstdint>
#include <limits>

namespace juc {

namespace detail {

template <class Rep, class Period>
constexpr std::int64_t saturated_nanos(std::chrono::duration<Rep, Period> length) {
  using Limits = std::numeric_limits<std::int64_t>;
  // A long double holds every 64-bit integer exactly, and the product cannot overflow it.
  const long double nanos = std::chrono::duration<long double, std::nano>(length).count();
  if (nanos >= static_cast<long double>(Limits::max())) return Limits::max();
  // Written this way round so that NaN, too, ends here.
  if (!(nanos > static_cast<long double>(Limits::min()))) return Limits::min();
  if constexpr (std::ratio_divide<Period, std::nano>::den == 1) {
    return std::chrono::duration_cast<std::chrono::nanoseconds>(length).count();
  } else {
    return static_cast<std::int64_t>(nanos);
  }
}

}  // namespace detail

/// A length of time, taken from any std::chrono duration.
///
/// Like Java's TimeUnit, and unlike duration_cast, the conversion to nanoseconds saturates, so
/// std::chrono::days::max() is a very long wait and not a negative one.
class Duration {
 public:
  /// Zero.
  constexpr Duration() = default;

  /// Converts implicitly, and saturates. NaN becomes the most negative length.
  template <class Rep, class Period>
  constexpr Duration(std::chrono::duration<Rep, Period> length)
      : nanos_(detail::saturated_nanos(length)) {}

  /// The longest length. As a timeout, it never runs out.
  static constexpr Duration forever() { return std::chrono::nanoseconds::max(); }

  /// The length in nanoseconds.
  constexpr std::int64_t nanos() const { return nanos_; }

  /// The length in another unit, truncated: `keep_alive.as<std::chrono::seconds>()`.
  template <class Unit>
  constexpr Unit as() const {
    return std::chrono::duration_cast<Unit>(std::chrono::nanoseconds(nanos_));
  }

  /// Compares the lengths.
  friend constexpr auto operator<=>(Duration, Duration) = default;

 private:
  std::int64_t nanos_ = 0;
};

}  // namespace juc
