// Memory for futures, stages and large tasks.
//
// One thread allocates these and another frees them, which is malloc's slow case. Freed blocks
// travel back in batches instead. At most 8 MiB is kept for the process, and 80 KiB for a thread
// that is awake.
#pragma once

#include <array>
#include <cstddef>
#include <new>

namespace juc::detail {

constexpr std::size_t kSizeStep = 64;
constexpr std::size_t kSizeClasses = 4;
constexpr std::size_t kBlocksPerBatch = 64;
// With room for only one, a thread that keeps crossing the brim would move a batch each time.
constexpr std::size_t kBlocksPerMagazine = 2 * kBlocksPerBatch;

// A thread's free blocks of one size.
struct Magazine {
  std::size_t count = 0;
  std::size_t room = 0;  // zero while the thread may not keep any
  std::array<void*, kBlocksPerMagazine> blocks{};
};

extern constinit thread_local std::array<Magazine, kSizeClasses> magazines;

void* allocate_from_depot(std::size_t size_class);
void free_to_depot(void* block, std::size_t size_class) noexcept;
// For a thread that is about to sleep.
void give_back_cached_blocks() noexcept;

inline void* allocate_block(std::size_t bytes) {
  const std::size_t size_class = (bytes - 1) / kSizeStep;
  if (size_class >= kSizeClasses) return ::operator new(bytes);
  Magazine& magazine = magazines[size_class];
  return magazine.count > 0 ? magazine.blocks[--magazine.count] : allocate_from_depot(size_class);
}

inline void free_block(void* block, std::size_t bytes) noexcept {
  const std::size_t size_class = (bytes - 1) / kSizeStep;
  if (size_class >= kSizeClasses) return ::operator delete(block);
  Magazine& magazine = magazines[size_class];
  if (magazine.count == magazine.room) return free_to_depot(block, size_class);
  magazine.blocks[magazine.count++] = block;
}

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
