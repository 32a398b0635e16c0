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

bool pause_for_value(Spin& spin) {
  // A thread on another core answers within these rounds. After them, yield: it may need this one.
  constexpr unsigned kRoundsOnCpu = 24;
  if (spin.budget_nanos <= 0) return false;
  if (spin.round++ < kRoundsOnCpu) {
    relax_cpu(2);
    return true;
  }
  const Instant time = now();
  if (spin.until == 0) spin.until = time + spin.budget_nanos;
  if (time >= spin.until) return false;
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

void linger() { relax_cpu(64); }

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

void* map_pages(std::size_t bytes, bool touch_now) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | (touch_now ? MAP_POPULATE : 0), -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return pages;
}

void unmap_pages(void* pages, std::size_t bytes) { munmap(pages, bytes); }

}  // namespace juc::detail::platform
