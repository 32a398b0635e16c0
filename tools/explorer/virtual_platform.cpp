// The library's seam, on the scheduler. It replaces executor/src/platform.cpp.
#include <new>

#include "juc/exceptions.hpp"
#include "tools/explorer/scheduler.hpp"

namespace juc::detail::platform {
namespace {

using poolprobe::explorer::Scheduler;
using poolprobe::explorer::VirtualThread;

Scheduler& scheduler() { return *Scheduler::active(); }

constexpr std::align_val_t kPageAlignment{kCacheLine};

}  // namespace

Instant now() { return scheduler().now(); }

void wait(Atomic<std::uint32_t>& word, std::uint32_t expected, Instant deadline) {
  if (word.load() == expected) scheduler().wait(&word, deadline);
}

void wake(Atomic<std::uint32_t>* word) { scheduler().wake(word); }

// One round shows all that spinning can: the value came in time, or it did not.
bool pause_for_value(Spin& spin) { return spin.budget_nanos > 0 && spin.round++ == 0; }

bool pause_for_lock(unsigned /*round*/) { return false; }

void linger() {}

NativeThread start_thread(void* (*entry)(void*), void* argument, std::size_t stack_size) {
  constexpr std::size_t kAddressSpace = std::size_t{1} << 57;
  if (stack_size > kAddressSpace) throw ThreadStartException("cannot start a thread");
  return reinterpret_cast<NativeThread>(&scheduler().start([=] { entry(argument); }));
}

void join_thread(NativeThread thread) {
  scheduler().join(*reinterpret_cast<VirtualThread*>(thread));  // NOLINT(performance-no-int-to-ptr)
}

void detach_thread(NativeThread /*thread*/) {}

void set_thread_name(const std::string& name) { scheduler().current().name = name; }

std::string get_thread_name() { return scheduler().current().name; }

ThreadState*& thread_slot() { return scheduler().current().library_slot; }

void at_thread_exit(void (*clean_up)()) { scheduler().current().at_exit = clean_up; }

void* map_pages(std::size_t bytes, bool /*touch_now*/) {
  return ::operator new(bytes, kPageAlignment);
}

void unmap_pages(void* pages, std::size_t /*bytes*/) { ::operator delete(pages, kPageAlignment); }

}  // namespace juc::detail::platform
