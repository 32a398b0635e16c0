// A pool's run state and worker count in one atomic word, so that "still running, and room for one
// more" is decided in one step.
//
//   kRunning --shutdown()--> kShutdown --no workers, queue empty--> kTidying --hook--> kTerminated
//       |                        |                                      ^
//       +----shutdown_now()------+--> kStop --------no workers----------+
//
// The count rises before a worker's thread is made, and falls when the worker decides to leave.
// All accesses are sequentially consistent: a submitter writes the queue and then reads this word,
// shutdown writes this word and then reads the queue, and one of them must see the other.
#pragma once

#include <cstdint>

#include "juc/detail/atomic.hpp"
#include "juc/thread_pool_executor.hpp"
#include "os/assert.hpp"

namespace juc::detail {

class Control {
 public:
  static constexpr int kCountBits = 29;
  static constexpr int kMostWorkers = (1 << kCountBits) - 1;

  constexpr Control() = default;
  constexpr Control(RunState state, int workers)
      : bits_(static_cast<std::uint32_t>(state) << kCountBits |
              static_cast<std::uint32_t>(workers)) {}

  RunState state() const { return static_cast<RunState>(bits_ >> kCountBits); }
  int workers() const { return static_cast<int>(bits_ & kMostWorkers); }
  bool is_running() const { return state() == RunState::kRunning; }
  bool is_stopped() const { return state() >= RunState::kStop; }

 private:
  std::uint32_t bits_ = 0;
};

class ControlWord {
 public:
  Control load() const { return word_.load(); }

  // These fail, and bring `seen` up to date, if the word is no longer `seen`.
  bool try_change_count(Control& seen, int change) {
    JUC_ASSERT(seen.workers() + change >= 0 && seen.workers() + change <= Control::kMostWorkers);
    JUC_ASSERT(seen.state() < RunState::kTidying);
    return word_.compare_exchange_strong(seen, {seen.state(), seen.workers() + change});
  }
  bool try_change_state(Control& seen, RunState state) {
    JUC_ASSERT(state < RunState::kTidying || seen.workers() == 0);
    JUC_ASSERT(state > seen.state());
    return word_.compare_exchange_strong(seen, {state, seen.workers()});
  }

  void decrement_count() {
    for (Control seen = load(); !try_change_count(seen, -1);) {
    }
  }

  void advance_to(RunState state) {
    for (Control seen = load(); seen.state() < state && !try_change_state(seen, state);) {
    }
  }

 private:
  Atomic<Control> word_{};
};

}  // namespace juc::detail
