#include "tools/explorer/fiber.hpp"

#include <cxxabi.h>
#include <sys/mman.h>

#include <new>
#include <vector>

namespace poolprobe::explorer {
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
  getcontext(&context_);
  context_.uc_stack = {.ss_sp = stack_, .ss_flags = 0, .ss_size = kStackBytes};
  makecontext(&context_, entry, 0);
}

Fiber::~Fiber() {
  if (stack_ != nullptr) spare_stacks.push_back(stack_);
}

void Fiber::switch_to(Fiber& next) {
  auto& live = *reinterpret_cast<ExceptionState*>(abi::__cxa_get_globals());
  exceptions_ = live;
  live = next.exceptions_;
  swapcontext(&context_, &next.context_);
}

}  // namespace poolprobe::explorer
