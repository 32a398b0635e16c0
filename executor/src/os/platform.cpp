// The seam on Linux.
#include "os/platform.hpp"

#include <link.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <span>
#include <system_error>

#include "juc/exceptions.hpp"
#include "os/process.hpp"

namespace juc::detail::platform {
namespace {

constexpr std::int64_t kNanosPerSecond = 1'000'000'000;
constexpr std::size_t kLongestThreadName = 15;

void relax_cpu(unsigned times) {
  for (unsigned i = 0; i < times; ++i) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb");
#endif
  }
}

constinit std::size_t thread_local_bytes = 0;

// At load, since it takes a lock that the child of a fork may never get. What is loaded later keeps
// its thread_local objects on the heap.
[[gnu::constructor(101)]] void measure_thread_locals() {
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void*) {
        for (const auto& header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          if (header.p_type == PT_TLS) thread_local_bytes += header.p_memsz;
        }
        return 0;
      },
      nullptr);
}

// glibc takes a thread's thread_local objects out of its stack.
std::size_t whole_stack_for(std::size_t wanted) {
  // Room to throw, to print and to take a signal, and no less than any target's PTHREAD_STACK_MIN.
  constexpr std::size_t kSmallestStack = std::size_t{128} << 10;
  constexpr std::size_t kMoreThanAnyAddressSpace = std::size_t{1} << 62;
  return std::clamp(wanted, kSmallestStack, kMoreThanAnyAddressSpace) + thread_local_bytes;
}

}  // namespace

Instant now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * kNanosPerSecond + time.tv_nsec;
}

void wait(Atomic<std::uint32_t>& word, std::uint32_t expected, Instant deadline) {
  const timespec until{.tv_sec = deadline / kNanosPerSecond, .tv_nsec = deadline % kNanosPerSecond};
  // The bitset form takes an absolute time on the monotonic clock.
  syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, expected,
          deadline == kNever ? nullptr : &until, nullptr, FUTEX_BITSET_MATCH_ANY);
}

void wake(Atomic<std::uint32_t>* word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1); }

bool can_fence_other_threads() {
  return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

bool fence_other_threads() {
  if (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0) return true;
  sched_yield();
  return false;
}

void wait_while_set(std::atomic<std::uint32_t>& word) {
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 1, nullptr);
}

void wake_all(std::atomic<std::uint32_t>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, std::numeric_limits<int>::max());
}

bool pause_for_value(Spin& spin) {
  const bool is_timed = spin.round++ >= spin.first_rounds;
  if (is_timed) {
    if (spin.nanos == 0) return false;
    const Instant time = now();
    if (spin.timed_from == 0) spin.timed_from = time;
    if (time - spin.timed_from >= spin.nanos) return false;
  }
  is_timed&& spin.yields ? void(sched_yield()) : relax_cpu(2);
  return true;
}

bool pause_for_lock(unsigned round) {
  constexpr unsigned kRoundsOnCpu = 5;
  constexpr unsigned kRoundsYielding = 4;
  if (round < kRoundsOnCpu) {
    relax_cpu(4U << (round * 3 / 2));
  } else {
    sched_yield();
  }
  return round < kRoundsOnCpu + kRoundsYielding;
}

void busy_wait(int microseconds) {
  // By the clock, since a pause instruction takes from 3 to 50 ns, depending on the CPU.
  for (const Instant until = now() + Instant{1000} * microseconds; now() < until;) relax_cpu(4);
}

NativeThread start_thread(void* (*entry)(void*), void* argument, std::size_t stack_size) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int error =
      stack_size == 0 ? 0 : pthread_attr_setstacksize(&attributes, whole_stack_for(stack_size));
  pthread_t thread{};
  if (error == 0) error = pthread_create(&thread, &attributes, entry, argument);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    throw ThreadStartException("cannot start a thread: " + std::generic_category().message(error));
  }
  return thread;
}

void join_thread(NativeThread thread) {
  const NoCancellation joining_is_a_cancellation_point;
  pthread_join(thread, nullptr);
}

void detach_thread(NativeThread thread) { pthread_detach(thread); }

void set_thread_name(const std::string& name) {
  // Workers differ in the number at the end, so that part is kept.
  const std::string shown = name.size() <= kLongestThreadName
                                ? name
                                : name.substr(0, 9) + '~' + name.substr(name.size() - 5);
  prctl(PR_SET_NAME, shown.c_str());
}

std::string get_thread_name() {
  std::array<char, kLongestThreadName + 1> name{};
  prctl(PR_GET_NAME, name.data());
  return name.data();
}

ThreadState*& thread_slot() {
  static thread_local ThreadState* slot = nullptr;
  return slot;
}

bool at_thread_exit(void (*clean_up)()) {
  return call_at_thread_exit(ExitHook::kThreadState, clean_up);
}

}  // namespace juc::detail::platform
