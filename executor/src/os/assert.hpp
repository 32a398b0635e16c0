// Checks of the library's own invariants, never of a caller's input.
//
// They run only where JUC_ASSERTIONS is defined: in the unit tests, the explorer and the sanitizer
// builds. Elsewhere the condition is compiled but not evaluated.
#pragma once

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <type_traits>

#include "juc/detail/atomic.hpp"

namespace juc::detail {

constexpr bool kAtomicsAreReal = std::is_same_v<Atomic<int>, std::atomic<int>>;

[[noreturn]] inline void assertion_failed(const char* file, int line, const char* condition) {
  std::fprintf(stderr, "%s:%d: an invariant of juc is broken: %s\n", file, line, condition);
  std::abort();
}

}  // namespace juc::detail

#if defined(JUC_ASSERTIONS)
#define JUC_ASSERT(condition) \
  ((condition) ? void() : ::juc::detail::assertion_failed(__FILE__, __LINE__, #condition))
#else
#define JUC_ASSERT(condition) static_cast<void>(false && (condition))
#endif

// For a condition that reads an Atomic. The explorer skips it, since there each read is a point at
// which threads switch, and it would search schedules that a release build does not have.
#define JUC_ASSERT_ON_ATOMICS(condition) JUC_ASSERT(!::juc::detail::kAtomicsAreReal || (condition))
