#include "tools/fibers/fiber.hpp"

#include <cxxabi.h>
#include <sys/mman.h>

#include <new>
#include <vector>

// The plain _longjmp. The one that _FORTIFY_SOURCE puts in its place refuses to change stacks.
extern "C" [[noreturn]] void jump_to_any_stack(std::jmp_buf, int) noexcept asm("_longjmp");

namespace poolprobe::fibers {
namespace {

constexpr std::size_t kStackBytes = std::size_t{1} << 20;
constexpr std::size_t kGuardBytes = std::size_t{64} << 10;

std::vector<void*> spare_stacks;

void* get_stack() {
  if (!spare_stacks.empty()) {
    void* stack = spare_stacks.back();
    spare_stacks.pop_back();
    return stack;
  }
  void* stack = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) throw std::bad_alloc();
  mprotect(stack, kGuardBytes, PROT_NONE);
  return stack;
}

}  // namespace

Fiber::Fiber(void (*entry)()) : stack_(get_stack()) {
  getcontext(&start_);
  start_.uc_stack = {.ss_sp = stack_, .ss_flags = 0, .ss_size = kStackBytes};
  makecontext(&start_, entry, 0);
}

Fiber::~Fiber() {
  if (stack_ != nullptr) spare_stacks.push_back(stack_);
}

void Fiber::switch_to(Fiber& next) {
  auto& live = *reinterpret_cast<ExceptionState*>(abi::__cxa_get_globals());
  exceptions_ = live;
  live = next.exceptions_;
  has_paused_ = true;
  // swapcontext would do, but for the system call with which it sets the signal mask each time.
  if (_setjmp(paused_) != 0) return;
  if (next.has_paused_) jump_to_any_stack(next.paused_, 1);
  setcontext(&next.start_);
}

}  // namespace poolprobe::fibers
