// Support for a host program that may fork, cancel threads, and unload this code. Nothing
// here orders the library's threads, so it stays outside the seam.
#pragma once

#include <cstddef>
#include <mutex>

#include "juc/detail/lock_annotations.hpp"

namespace juc::detail {

// getpid(), without the system call.
extern int cached_process_id;

// Only a hint, since the thread may be moved at any time.
int current_cpu();

// The kernel may end a timed sleep 50 µs late, to save wake-ups. This thread's it will not.
void ask_for_punctual_wake_ups();

// For new memory that is about to be written whole. If it is large, it then takes far fewer faults.
void prepare_to_fill(void* memory, std::size_t bytes);

// A std::mutex that the analysis can follow.
class JUC_LOCKABLE StockMutex {
 public:
  void lock() JUC_ACQUIRES() { mutex_.lock(); }
  void unlock() JUC_RELEASES() { mutex_.unlock(); }

 private:
  std::mutex mutex_;
};

// Guards the process-wide stocks of memory. It is free in the child of a fork.
StockMutex& stock_mutex();

// In the order that they are called.
enum class ExitHook { kThreadState, kBlockCache };

// Calls `clean_up` when this thread ends, after its thread_local destructors. False if it cannot,
// as when this code is being unloaded. A thread_local with a destructor would not do: its first use
// takes the dynamic loader's lock, which a thread that waits for this one may hold.
bool call_at_thread_exit(ExitHook hook, void (*clean_up)());

// Holds off pthread_cancel, which would end the process if it took effect in a destructor.
class NoCancellation {
 public:
  NoCancellation();
  NoCancellation(const NoCancellation&) = delete;
  NoCancellation& operator=(const NoCancellation&) = delete;
  ~NoCancellation();

 private:
  int state_before_ = 0;
};

}  // namespace juc::detail
