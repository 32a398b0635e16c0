#include "juc/detail/disposable.hpp"

#include <utility>

namespace juc::detail {

void Disposable::dispose() noexcept {
  // Deep enough that ordinary objects die in the usual order, and light on the smallest stack.
  constexpr int kDeepestNesting = 16;
  static constinit thread_local struct {
    int depth = 0;
    Disposable* deferred = nullptr;
  } thread;

  if (thread.depth == kDeepestNesting) {
    next_deferred_ = std::exchange(thread.deferred, this);
    return;
  }
  ++thread.depth;
  delete this;
  while (thread.deferred != nullptr)
    delete std::exchange(thread.deferred, thread.deferred->next_deferred_);
  --thread.depth;
}

}  // namespace juc::detail
