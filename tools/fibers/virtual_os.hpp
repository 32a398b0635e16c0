// What a scheduler of fibers provides, so that virtual_platform.cpp can run juc on it.
#pragma once

#include <functional>
#include <string>

#include "os/platform.hpp"

namespace poolprobe::fibers {

using juc::detail::Instant;
using juc::detail::kNever;

// What real threads keep in thread-local storage.
struct ThreadLocals {
  std::string name;
  juc::detail::ThreadState* library_slot = nullptr;
  void (*at_exit)() = nullptr;
};

// A thread is known by its ThreadLocals.
class VirtualOs {
 public:
  // The one that is running threads, since the library's seam is made of free functions.
  static inline VirtualOs* running = nullptr;

  virtual ~VirtualOs() = default;

  virtual Instant now() = 0;
  virtual void wait(const void* address, Instant deadline) = 0;
  // Wakes one of those that wait there.
  virtual void wake(const void* address) = 0;

  virtual ThreadLocals& current() const = 0;
  virtual ThreadLocals& start(std::function<void()> body) = 0;
  virtual void join(ThreadLocals& thread) = 0;
  virtual void detach(ThreadLocals& thread) = 0;
};

}  // namespace poolprobe::fibers
