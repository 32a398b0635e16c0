// The library's seam, on a scheduler of fibers. It replaces executor/src/os/platform.cpp.
#include "juc/exceptions.hpp"
#include "tools/fibers/virtual_os.hpp"

namespace juc::detail::platform {
namespace {

using poolprobe::fibers::ThreadLocals;
using poolprobe::fibers::VirtualOs;

VirtualOs& scheduler() { return *VirtualOs::running; }

ThreadLocals& thread_of(NativeThread thread) {
  return *reinterpret_cast<ThreadLocals*>(thread);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

Instant now() { return scheduler().now(); }

void wait(Atomic<std::uint32_t>& word, std::uint32_t expected, Instant deadline) {
  if (word.load() == expected) scheduler().wait(&word, deadline);
}

void wake(Atomic<std::uint32_t>* word) { scheduler().wake(word); }

// Only one thread runs at a time, so both kinds of lock would act alike.
bool can_fence_other_threads() { return false; }
bool fence_other_threads() { std::terminate(); }
void wait_while_set(std::atomic<std::uint32_t>& /*word*/) { std::terminate(); }
void wake_all(std::atomic<std::uint32_t>& /*word*/) { std::terminate(); }

// One round shows all that spinning can: the value came in time, or it did not.
bool pause_for_value(Spin& spin) { return spin.nanos > 0 && spin.round++ == 0; }

bool pause_for_lock(unsigned /*round*/) { return false; }

void busy_wait(int /*microseconds*/) {}

NativeThread start_thread(void* (*entry)(void*), void* argument, std::size_t stack_size) {
  constexpr std::size_t kAddressSpace = std::size_t{1} << 57;
  if (stack_size > kAddressSpace) throw ThreadStartException("cannot start a thread");
  return reinterpret_cast<NativeThread>(&scheduler().start([=] { entry(argument); }));
}

void join_thread(NativeThread thread) { scheduler().join(thread_of(thread)); }

// A thread's handle may outlive the run.
void detach_thread(NativeThread thread) {
  if (VirtualOs::running != nullptr) scheduler().detach(thread_of(thread));
}

void set_thread_name(const std::string& name) { scheduler().current().name = name; }

std::string get_thread_name() { return scheduler().current().name; }

ThreadState*& thread_slot() { return scheduler().current().library_slot; }

bool at_thread_exit(void (*clean_up)()) {
  scheduler().current().at_exit = clean_up;
  return true;
}

}  // namespace juc::detail::platform
