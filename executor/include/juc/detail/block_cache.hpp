// Memory for futures and large tasks.
//
// One thread allocates these and another frees them, which is malloc's slow case. Freed blocks
// travel back in batches instead. At most 8 MiB is kept for the process, and 40 KiB for a thread
// that is awake.
#pragma once

#include <cstddef>
#include <new>

namespace juc::detail {

void* allocate_block(std::size_t bytes);
void free_block(void* block, std::size_t bytes) noexcept;
// For a thread that is about to sleep.
void give_back_cached_blocks() noexcept;

// A base class that makes `new` and `delete` use the cache.
struct Cached {
  static void* operator new(std::size_t bytes) { return allocate_block(bytes); }
  static void operator delete(void* block, std::size_t bytes) noexcept { free_block(block, bytes); }

  static void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return ::operator new(bytes, alignment);
  }
  static void operator delete(void* block, std::align_val_t alignment) noexcept {
    ::operator delete(block, alignment);
  }
};

}  // namespace juc::detail
