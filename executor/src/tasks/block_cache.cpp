// Each thread keeps an array of free blocks for each size (a magazine). It moves a batch at
// a time to or from a shared store (a depot), so it seldom locks.
// Nothing here orders the library's threads, so it stays outside the seam.
#include "juc/detail/block_cache.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "os/mutex_lock.hpp"
#include "os/platform.hpp"
#include "os/process.hpp"

// Defined only in a program that runs under AddressSanitizer.
extern "C" [[gnu::weak]] void __asan_init();

namespace juc::detail {

constinit thread_local std::array<Magazine, kSizeClasses> magazines;

namespace {

constexpr std::size_t kDepotBytesPerClass = std::size_t{2} << 20;

constexpr std::size_t block_bytes(std::size_t size_class) { return (size_class + 1) * kSizeStep; }

// Another core freed the blocks. Fetching them all at once takes little longer than fetching one.
void prefetch_blocks(const Magazine& magazine, std::size_t size_class) {
  for (std::size_t i = magazine.count; i > 0; --i) {
    const auto* block = static_cast<const std::byte*>(magazine.blocks[i - 1]);
    for (std::size_t offset = 0; offset <= block_bytes(size_class); offset += kSizeStep)
      prefetch_for_writing(block + std::min(offset, block_bytes(size_class) - 1));
  }
}

// Frees all but `kept` of them.
void free_blocks(Magazine& magazine, std::size_t kept = 0) {
  while (magazine.count > kept) ::operator delete(magazine.blocks[--magazine.count]);
}

class Depot {
 public:
  // Leaves `kept` blocks in the magazine.
  void unload(Magazine& magazine, std::size_t size_class, std::size_t kept) {
    {
      const MutexLock lock(stock_mutex());
      const std::size_t moved = magazine.count - kept;
      if (count_ + moved <= kDepotBytesPerClass / block_bytes(size_class)) {
        std::copy_n(magazine.blocks.begin() + kept, moved, blocks_.begin() + count_);
        count_ += moved;
        magazine.count = kept;
      }
    }
    free_blocks(magazine, kept);
  }

  void reload(Magazine& empty) {
    const MutexLock lock(stock_mutex());
    empty.count = std::min(count_, kBlocksPerBatch);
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
  std::array<unsigned, kSizeClasses> misses_to_skip{};
  enum { kUnused, kOpen, kClosed } state = kUnused;
} thread_cache;

void close_thread_cache() {
  thread_cache.state = thread_cache.kClosed;
  give_back_cached_blocks();
  for (Magazine& magazine : magazines) magazine.room = 0;
}

// False once this thread's cache has been handed back.
bool open_thread_cache() {
  if (thread_cache.state == thread_cache.kUnused) [[unlikely]] {
    // A cached block would hide from the sanitizer a use after it was freed.
    const bool will_be_closed =
        &__asan_init == nullptr && call_at_thread_exit(ExitHook::kBlockCache, close_thread_cache);
    thread_cache.state = will_be_closed ? thread_cache.kOpen : thread_cache.kClosed;
    for (Magazine& magazine : magazines) magazine.room = will_be_closed ? kBlocksPerMagazine : 0;
  }
  return thread_cache.state == thread_cache.kOpen;
}

[[gnu::destructor(101)]] void free_blocks_on_unload() {
  close_thread_cache();
  for (Depot& depot : depots) {
    Magazine magazine;
    for (depot.reload(magazine); magazine.count > 0; depot.reload(magazine)) free_blocks(magazine);
  }
}

}  // namespace

void give_back_cached_blocks() noexcept {
  for (std::size_t size_class = 0; size_class < kSizeClasses; ++size_class) {
    Magazine& magazine = magazines[size_class];
    if (magazine.count > 0) depots[size_class].unload(magazine, size_class, 0);
  }
}

void* allocate_from_depot(std::size_t size_class) {
  Magazine& magazine = magazines[size_class];
  // An empty depot is not asked again for each block.
  unsigned& misses_to_skip = thread_cache.misses_to_skip[size_class];
  if (misses_to_skip > 0) {
    --misses_to_skip;
  } else if (open_thread_cache()) {
    depots[size_class].reload(magazine);
    if (magazine.count == 0) misses_to_skip = kBlocksPerBatch;
    prefetch_blocks(magazine, size_class);
  }
  return magazine.count > 0 ? magazine.blocks[--magazine.count]
                            : ::operator new(block_bytes(size_class));
}

void free_to_depot(void* block, std::size_t size_class) noexcept {
  if (!open_thread_cache()) return ::operator delete(block);
  Magazine& magazine = magazines[size_class];
  if (magazine.count == kBlocksPerMagazine)
    depots[size_class].unload(magazine, size_class, kBlocksPerBatch);
  magazine.blocks[magazine.count++] = block;
}

}  // namespace juc::detail
