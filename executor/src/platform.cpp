// The seam on Linux.
#include "platform.hpp"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <new>
#include <system_error>

#include "juc/exceptions.hpp"

namespace juc::detail::platform {
namespace {

constexpr std::int64_t kNanosPerSecond = 1'000'000'000;
constexpr std::size_t kLongestThreadName = 15;

void relax_cpu(unsigned times) {
  for (unsigned i = 0; i < times; ++i) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb");
#endif
  }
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

// The unlocking thread stores to the lock and then loads the sleepers' word, with no fence between,
// since that would double the cost of every lock. So it may miss a sleeper while the sleeper misses
// its store, but only for as long as a store takes to show. The sleep is therefore timed.
void wait_for_lock(const Atomic<std::uint32_t>& lock) {
  constexpr std::int64_t kLookAgainAfter = 100'000'000;
  std::atomic<std::uint32_t>& sleepers = sleepers_of(&lock);
  sleepers.store(1);
  sched_yield();  // ample time for such a store, so the timeout is hardly ever what wakes
  if (lock.load() != 0) wait(sleepers, 1, now() + kLookAgainAfter);
}

bool pause_for_value(Spin& spin) {
  if (spin.round++ < spin.rounds_on_cpu) {
    relax_cpu(2);
    return true;
  }
  if (spin.nanos_yielding == 0) return false;
  const Instant time = now();
  if (spin.first_yield_at == 0) spin.first_yield_at = time;
  if (time - spin.first_yield_at >= spin.nanos_yielding) return false;
  sched_yield();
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

void linger(int microseconds) {
  // By the clock, since a pause instruction takes from 3 to 50 ns, depending on the CPU.
  for (const Instant until = now() + Instant{1000} * microseconds; now() < until;) relax_cpu(4);
}

NativeThread start_thread(void* (*entry)(void*), void* argument, std::size_t stack_size) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int error = stack_size == 0 ? 0 : pthread_attr_setstacksize(&attributes, stack_size);
  pthread_t thread{};
  if (error == 0) error = pthread_create(&thread, &attributes, entry, argument);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    throw ThreadStartException("cannot start a thread: " + std::generic_category().message(error));
  }
  return thread;
}

void join_thread(NativeThread thread) { pthread_join(thread, nullptr); }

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

void at_thread_exit(void (*clean_up)()) {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    const int error =
        pthread_key_create(&created, [](void* call) { reinterpret_cast<void (*)()>(call)(); });
    if (error != 0) throw std::system_error(error, std::generic_category(), "pthread_key_create");
    return created;
  }();
  pthread_setspecific(key, reinterpret_cast<void*>(clean_up));
}

std::span<std::byte> map_blocks(std::size_t block_bytes, bool many) {
  // Faulting in one huge page costs an eighth of what its small pages would.
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const std::size_t bytes = many ? kHugePage / block_bytes * block_bytes : block_bytes;
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  if (many) madvise(pages, bytes, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(pages), bytes};
}

void unmap_block(void* block, std::size_t block_bytes) { munmap(block, block_bytes); }

}  // namespace juc::detail::platform

namespace juc::detail {

alignas(kCacheLine) constinit decltype(lock_sleepers) lock_sleepers{};

void wake_sleepers(std::atomic<std::uint32_t>& sleepers) {
  // All of them, since they may be waiting for different locks.
  if (sleepers.exchange(0) != 0) {
    syscall(SYS_futex, &sleepers, FUTEX_WAKE_PRIVATE, std::numeric_limits<int>::max());
  }
}

}  // namespace juc::detail
