// Keeps a chain of stages from overflowing the stack when each runs inside the call that starts it,
// as on an executor that runs tasks on the caller, or between coroutines.
#pragma once

#include <utility>

#include "juc/detail/stage.hpp"
#include "threads/thread_state.hpp"

namespace juc::detail {

// For a scope, in which this thread may finish `stage` while it is serving `serving`.
struct Nesting {
  // Deep enough that real programs see Java's order, and light on the smallest stack.
  static constexpr int kDeepest = 24;

  Nesting(const Stage* stage_to_finish, Stage* being_served)
      : stage(stage_to_finish), serving(being_served) {}
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { innermost = outer; }

  // If `finished` was finished too deep inside such scopes: the stage that is to take its links.
  static Stage* taker_of_links(const Stage& finished) {
    ThreadState* self = platform::thread_slot();
    const Nesting* nesting = self != nullptr ? self->innermost_nesting() : nullptr;
    const bool is_too_deep =
        nesting != nullptr && nesting->stage == &finished && nesting->depth > kDeepest;
    return is_too_deep ? nesting->serving : nullptr;
  }

  const Stage* const stage;
  Stage* const serving;
  const Nesting*& innermost = ThreadState::current().innermost_nesting();
  const Nesting* const outer = std::exchange(innermost, this);
  const int depth = outer != nullptr ? outer->depth + 1 : 1;
};

}  // namespace juc::detail
