// Destruction that does not recurse without bound.
//
// A task may hold the future before it, which holds its task, and so on for a million links. Java's
// collector frees such a chain; nested destructors would overflow the stack.
#pragma once

#include <utility>

#include "juc/detail/block_cache.hpp"

namespace juc::detail {

class Disposable : public Cached {
 public:
  Disposable() = default;
  Disposable(const Disposable&) = delete;
  Disposable& operator=(const Disposable&) = delete;

  // Deletes this. Inside many such calls it is left to the innermost of them, on the same thread.
  void dispose() noexcept {
    if (disposals_.depth == kDeepestNesting) [[unlikely]] {
      next_deferred_ = std::exchange(disposals_.deferred, this);
      return;
    }
    ++disposals_.depth;
    delete this;
    if (disposals_.deferred != nullptr) delete_deferred();
    --disposals_.depth;
  }

 protected:
  virtual ~Disposable() = default;

 private:
  // Deep enough that ordinary objects die in the usual order, and light on the smallest stack.
  static constexpr int kDeepestNesting = 16;

  struct Disposals {
    int depth;
    Disposable* deferred;
  };
  static constinit thread_local Disposals disposals_;

  static void delete_deferred() noexcept;

  Disposable* next_deferred_;  // set when it is deferred
};

}  // namespace juc::detail
