// A stack of its own to run on. A switch costs a hundredth of one between real threads.
#pragma once

#include <ucontext.h>

#include <csetjmp>
#include <cstddef>

namespace poolprobe::fibers {

class Fiber {
 public:
  // The one that is running now.
  Fiber() = default;
  // `entry` must never return.
  explicit Fiber(void (*entry)());
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  void switch_to(Fiber& next);

 private:
  // The Itanium C++ ABI's __cxa_eh_globals, which fibers would otherwise share.
  struct ExceptionState {
    void* caught = nullptr;
    unsigned uncaught = 0;
  };

  ucontext_t start_{};
  std::jmp_buf paused_{};
  bool has_paused_ = false;
  void* stack_ = nullptr;
  ExceptionState exceptions_;
};

}  // namespace poolprobe::fibers
