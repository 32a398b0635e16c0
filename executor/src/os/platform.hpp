// The seam: all that the library asks of the OS. With juc/detail/atomic.hpp it is the only way in
// which threads meet, so the schedule explorer can replace the two and run the rest unchanged.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include "juc/detail/atomic.hpp"
#include "juc/duration.hpp"

namespace juc::detail {

// Nanoseconds on the monotonic clock.
using Instant = std::int64_t;
constexpr Instant kNever = std::numeric_limits<Instant>::max();

// Keeps what one thread writes away from what another reads; CPUs fetch lines in pairs.
constexpr std::size_t kCacheLine = 128;

// A hint only, so any address will do.
inline void prefetch_for_writing(const void* address) {
#if defined(__x86_64__)
  asm("prefetchw (%0)" : : "r"(address));  // the builtin needs a compiler flag to emit this
#else
  __builtin_prefetch(address, 1);
#endif
}

class ThreadState;

namespace platform {

Instant now();

// Sleeps while `word` is `expected`, until the deadline at most. May return for no reason.
void wait(Atomic<std::uint32_t>& word, std::uint32_t expected, Instant deadline);
// Wakes one sleeper. Only the address is used, so the word may be gone already.
void wake(Atomic<std::uint32_t>* word);

// For Mutex::CheapToUnlock. If the first is false, the others are never called.
bool can_fence_other_threads();
// As if each of them ran a full fence. False, after a yield, if the system has since forbidden it.
bool fence_other_threads();
// Sleeps while `word` is 1, with any number of others. May return for no reason.
void wait_while_set(std::atomic<std::uint32_t>& word);
void wake_all(std::atomic<std::uint32_t>& word);

// One period of busy waiting: some rounds on the CPU, then so many nanoseconds more.
struct Spin {
  unsigned first_rounds = 0;
  std::int64_t nanos = 0;
  bool yields = false;  // during those
  unsigned round = 0;
  Instant timed_from = 0;
};
// Pauses before another look at a value. False once the period is over.
bool pause_for_value(Spin& spin);
// Pauses, longer each round, before another try at a lock. False when it is time to sleep.
bool pause_for_lock(unsigned round);
// Spins for this long without touching shared memory.
void busy_wait(int microseconds);

using NativeThread = std::uintptr_t;
// Rounds a small stack up. Throws ThreadStartException.
NativeThread start_thread(void* (*entry)(void*), void* argument, std::size_t stack_size);
void join_thread(NativeThread thread);
void detach_thread(NativeThread thread);
void set_thread_name(const std::string& name);
std::string get_thread_name();

// This thread's own pointer, null at first.
ThreadState*& thread_slot();
// Calls `clean_up` when this thread ends, after its thread_local destructors. False if it cannot.
bool at_thread_exit(void (*clean_up)());

}  // namespace platform

// `timeout` from now, saturating. Reads the clock only if it must.
inline Instant deadline_after(Duration timeout) {
  if (timeout == Duration::forever()) return kNever;
  if (timeout <= Duration()) return 0;
  const Instant start = platform::now();
  return timeout.nanos() < kNever - start ? start + timeout.nanos() : kNever;
}

inline bool has_passed(Instant deadline) {
  return deadline == 0 || (deadline != kNever && platform::now() >= deadline);
}

inline Duration time_until(Instant deadline) {
  if (deadline == kNever) return Duration::forever();
  return std::chrono::nanoseconds(deadline - platform::now());
}

}  // namespace juc::detail
