// Each thread keeps an array of free blocks for each size (a magazine). It moves a whole array at
// a time to or from a shared store (a depot), so it seldom locks.
// Nothing here orders the library's threads, so it stays outside the seam.
#include "juc/detail/block_cache.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "os/platform.hpp"
#include "os/process.hpp"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>  // its macros are empty without AddressSanitizer

#include "os/mutex_lock.hpp"
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

namespace juc::detail {
namespace {

constexpr std::size_t kSizeStep = 64;
constexpr std::size_t kSizeClasses = 4;
constexpr std::size_t kBlocksPerMagazine = 64;
constexpr std::size_t kDepotBytesPerClass = std::size_t{2} << 20;

constexpr std::size_t block_bytes(std::size_t size_class) { return (size_class + 1) * kSizeStep; }

// Another core freed the blocks, so fetching one takes as long as filling several.
constexpr std::size_t kBlocksAhead = 6;

void prefetch_block(const void* block, std::size_t bytes) {
  const auto* first = static_cast<const std::byte*>(block);
  for (std::size_t offset = 0; offset < bytes; offset += kSizeStep)
    prefetch_for_writing(first + offset);
  prefetch_for_writing(first + bytes - 1);
}

struct Magazine {
  std::size_t count = 0;
  std::array<void*, kBlocksPerMagazine> blocks{};

  void free_all() {
    while (count > 0) ::operator delete(blocks[--count]);
  }
};

class Depot {
 public:
  // Makes room in a full magazine.
  void unload(Magazine& full, std::size_t size_class) {
    {
      const MutexLock lock(stock_mutex());
      if (count_ + full.count <= kDepotBytesPerClass / block_bytes(size_class)) {
        std::copy_n(full.blocks.begin(), full.count, blocks_.begin() + count_);
        count_ += std::exchange(full.count, 0);
      }
    }
    full.free_all();
  }

  void reload(Magazine& empty) {
    const MutexLock lock(stock_mutex());
    empty.count = std::min(count_, kBlocksPerMagazine);
    count_ -= empty.count;
    std::copy_n(blocks_.begin() + count_, empty.count, empty.blocks.begin());
  }

 private:
  std::size_t count_ JUC_GUARDED_BY(stock_mutex()) = 0;
  std::array<void*, kDepotBytesPerClass / kSizeStep> blocks_ JUC_GUARDED_BY(stock_mutex()){};
};

// Neither has a destructor, so a future may still die in a static's or a thread_local's.
constinit std::array<Depot, kSizeClasses> depots;
constinit thread_local struct {
  std::array<Magazine, kSizeClasses> magazines;
  std::array<unsigned, kSizeClasses> misses_to_skip{};
  enum { kUnused, kOpen, kClosed } state = kUnused;
} thread_cache;

void close_thread_cache() {
  thread_cache.state = thread_cache.kClosed;
  give_back_cached_blocks();
}

// False once this thread's cache has been handed back.
bool open_thread_cache() {
  if (thread_cache.state == thread_cache.kUnused) [[unlikely]] {
    const bool will_be_closed = call_at_thread_exit(ExitHook::kBlockCache, close_thread_cache);
    thread_cache.state = will_be_closed ? thread_cache.kOpen : thread_cache.kClosed;
  }
  return thread_cache.state == thread_cache.kOpen;
}

[[gnu::destructor(101)]] void free_blocks_on_unload() {
  close_thread_cache();
  for (Depot& depot : depots) {
    Magazine magazine;
    for (depot.reload(magazine); magazine.count > 0; depot.reload(magazine)) magazine.free_all();
  }
}

}  // namespace

void give_back_cached_blocks() noexcept {
  for (std::size_t size_class = 0; size_class < kSizeClasses; ++size_class) {
    Magazine& magazine = thread_cache.magazines[size_class];
    if (magazine.count > 0) depots[size_class].unload(magazine, size_class);
  }
}

void* allocate_block(std::size_t bytes) {
  const std::size_t size_class = (bytes - 1) / kSizeStep;
  if (size_class >= kSizeClasses) return ::operator new(bytes);
  Magazine& magazine = thread_cache.magazines[size_class];
  if (magazine.count == 0) {
    // An empty depot is not asked again for each block.
    unsigned& misses_to_skip = thread_cache.misses_to_skip[size_class];
    if (misses_to_skip > 0) {
      --misses_to_skip;
    } else if (open_thread_cache()) {
      depots[size_class].reload(magazine);
      if (magazine.count == 0) misses_to_skip = kBlocksPerMagazine;
      for (std::size_t i = 1; i <= std::min(kBlocksAhead, magazine.count); ++i) {
        prefetch_block(magazine.blocks[magazine.count - i], bytes);
      }
    }
    if (magazine.count == 0) return ::operator new(block_bytes(size_class));
  }
  void* block = magazine.blocks[--magazine.count];
  ASAN_UNPOISON_MEMORY_REGION(block, bytes);
  if (magazine.count >= kBlocksAhead)
    prefetch_block(magazine.blocks[magazine.count - kBlocksAhead], bytes);
  return block;
}

void free_block(void* block, std::size_t bytes) noexcept {
  const std::size_t size_class = (bytes - 1) / kSizeStep;
  if (size_class >= kSizeClasses || !open_thread_cache()) return ::operator delete(block);
  Magazine& magazine = thread_cache.magazines[size_class];
  if (magazine.count == kBlocksPerMagazine) depots[size_class].unload(magazine, size_class);
  ASAN_POISON_MEMORY_REGION(block, block_bytes(size_class));
  magazine.blocks[magazine.count++] = block;
}

}  // namespace juc::detail
