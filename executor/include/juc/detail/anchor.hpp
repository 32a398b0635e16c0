// A way to an executor that may be destroyed at any time. Safe from any thread.
#pragma once

#include <cstdint>
#include <memory>

#include "juc/detail/atomic.hpp"
#include "juc/detail/counted.hpp"

namespace juc {

class Executor;

namespace detail {

class ThreadState;

class Anchor final : public Counted {
 public:
  // Keeps the executor from being destroyed by another thread, for a scope.
  class Visit {
   public:
    // Throws RejectedExecutionException if the executor is gone.
    explicit Visit(Anchor& anchor);
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit();

    Executor& executor() const { return *anchor_.executor_; }

   private:
    friend class Anchor;

    Anchor& anchor_;
    ThreadState& thread_;
    const Visit* const outer_;
  };

  explicit Anchor(Executor& executor);
  // One that owns its executor, and so is never closed.
  explicit Anchor(std::shared_ptr<Executor> executor);

  // Returns the word.
  std::uint32_t refuse_visits() { return word_.fetch_or(kClosed) | kClosed; }
  // Also waits for the visits of other threads.
  void close() noexcept;

 private:
  static constexpr std::uint32_t kClosed = 1;
  static constexpr std::uint32_t kOneVisit = 2;

  void end_visit();

  Atomic<std::uint32_t> word_{0};
  const int process_;
  Executor* const executor_;
  const std::shared_ptr<Executor> owned_;
};

}  // namespace detail
}  // namespace juc
