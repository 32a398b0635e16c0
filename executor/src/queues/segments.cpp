#include "queues/segments.hpp"

#include <sys/mman.h>

#include <new>
#include <utility>

#include "os/mutex_lock.hpp"
#include "os/process.hpp"

// Defined only in a program that runs under LeakSanitizer.
extern "C" [[gnu::weak]] void __lsan_do_leak_check();

namespace juc::detail {
namespace {

// Segments are unmapped one by one, so this must be whole pages on every target.
constexpr std::size_t kLargeBytes = std::size_t{64} << 10;
static_assert(sizeof(Segment) + kSlotsInLargeSegment * sizeof(Task) <= kLargeBytes);

constexpr std::size_t kKeptWhenIdle = 16;
constexpr std::size_t kKeptWhenBusy = 512;

// LeakSanitizer does not look into mapped memory, and would call every queued task a leak.
bool must_use_the_heap() { return &__lsan_do_leak_check != nullptr; }

// Large segments that no queue is using.
class Stock {
 public:
  // Null if it holds no more than `count`.
  void* pop_if_more_than(std::size_t count) {
    const MutexLock lock(stock_mutex());
    if (count_ <= count) return nullptr;
    --count_;
    return std::exchange(top_, top_->next);
  }

  void push(void* block) {
    {
      const MutexLock lock(stock_mutex());
      if (count_ < kKeptWhenBusy) {
        top_ = ::new (block) Segment{.slots = kSlotsInLargeSegment, .next = top_};
        ++count_;
        return;
      }
    }
    munmap(block, kLargeBytes);
  }

  void shrink_to(std::size_t count) {
    while (void* block = pop_if_more_than(count)) munmap(block, kLargeBytes);
  }

 private:
  Segment* top_ JUC_GUARDED_BY(stock_mutex()) = nullptr;
  std::size_t count_ JUC_GUARDED_BY(stock_mutex()) = 0;
};

constinit Stock stock;

[[gnu::destructor(101)]] void unmap_segments_on_unload() { stock.shrink_to(0); }

Segment* make_on_the_heap(std::size_t slots) {
  return ::new (::operator new(sizeof(Segment) + slots * sizeof(Task))) Segment{.slots = slots};
}

}  // namespace

Segment* Segment::make_small() { return make_on_the_heap(kSlotsInSmallSegment); }

Segment* Segment::make_large() {
  if (must_use_the_heap()) return make_on_the_heap(kSlotsInLargeSegment);
  void* block = stock.pop_if_more_than(0);
  if (block == nullptr) {
    // One call for all the pages is cheaper than a fault for each.
    block = mmap(nullptr, kLargeBytes, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (block == MAP_FAILED) throw std::bad_alloc();
  }
  return ::new (block) Segment{.slots = kSlotsInLargeSegment};
}

void Segment::recycle(Segment* segment) noexcept {
  if (segment->is_large() && !must_use_the_heap()) return stock.push(segment);
  ::operator delete(segment);
}

void Segment::trim_stock() noexcept { stock.shrink_to(kKeptWhenIdle); }

}  // namespace juc::detail
