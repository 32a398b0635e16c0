// Destruction that does not recurse without bound.
//
// A task may hold the future before it, which holds its task, and so on for a million links. Java's
// collector frees such a chain; nested destructors would overflow the stack.
#pragma once

#include "juc/detail/block_cache.hpp"

namespace juc::detail {

class Disposable : public Cached {
 public:
  Disposable() = default;
  Disposable(const Disposable&) = delete;
  Disposable& operator=(const Disposable&) = delete;

  // Deletes this. Inside many such calls it is left to the innermost of them, on the same thread.
  void dispose() noexcept;

 protected:
  virtual ~Disposable() = default;

 private:
  Disposable* next_deferred_ = nullptr;
};

}  // namespace juc::detail
