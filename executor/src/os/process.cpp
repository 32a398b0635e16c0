#include "os/process.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <memory>
#include <utility>

namespace juc::detail {

constinit int cached_process_id = 0;

namespace {

constinit StockMutex stocks;
constinit pthread_key_t exit_key{};
constinit std::atomic<bool> has_exit_key{false};
constinit thread_local std::array<void (*)(), 2> exit_hooks{};

void run_exit_hooks(void* /*unused*/) {
  for (auto& hook : exit_hooks) {
    if (hook != nullptr) std::exchange(hook, nullptr)();
  }
}

// The lowest priority puts these two outside every static object of the module.
[[gnu::constructor(101)]] void on_load() {
  cached_process_id = getpid();
  has_exit_key = pthread_key_create(&exit_key, run_exit_hooks) == 0;
  pthread_atfork([]() JUC_ACQUIRES(stocks) { stocks.lock(); },
                 []() JUC_RELEASES(stocks) { stocks.unlock(); },
                 []() JUC_RELEASES(stocks) {
                   cached_process_id = getpid();
                   stocks.unlock();
                 });
}

// A key's destructor would otherwise be called after its code is gone.
[[gnu::destructor(101)]] void on_unload() {
  if (has_exit_key.exchange(false)) pthread_key_delete(exit_key);
}

}  // namespace

int current_cpu() { return sched_getcpu(); }

void ask_for_punctual_wake_ups() {
  constexpr unsigned long kSlackNanos = 1000;
  static constinit thread_local bool has_asked = false;
  if (!std::exchange(has_asked, true)) prctl(PR_SET_TIMERSLACK, kSlackNanos);
}

void prepare_to_fill(void* memory, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr)
    madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

StockMutex& stock_mutex() { return stocks; }

bool call_at_thread_exit(ExitHook hook, void (*clean_up)()) {
  if (!has_exit_key || pthread_setspecific(exit_key, &exit_hooks) != 0) return false;
  exit_hooks[static_cast<std::size_t>(hook)] = clean_up;
  return true;
}

NoCancellation::NoCancellation() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state_before_); }

NoCancellation::~NoCancellation() { pthread_setcancelstate(state_before_, nullptr); }

}  // namespace juc::detail
