#include "juc/detail/anchor.hpp"

#include <utility>

#include "juc/executor.hpp"
#include "threads/thread_state.hpp"

namespace juc {
namespace detail {

Anchor::Anchor(Executor& executor) : process_(cached_process_id), executor_(&executor) {}

Anchor::Anchor(std::shared_ptr<Executor> executor)
    : process_(cached_process_id), executor_(executor.get()), owned_(std::move(executor)) {}

Anchor::Visit::Visit(Anchor& anchor)
    : anchor_(anchor), thread_(ThreadState::current()), outer_(thread_.innermost_visit()) {
  if ((anchor.word_.fetch_add(kOneVisit) & kClosed) != 0) {
    anchor.end_visit();
    throw RejectedExecutionException("task rejected: its executor has been destroyed");
  }
  thread_.innermost_visit() = this;
}

Anchor::Visit::~Visit() {
  thread_.innermost_visit() = outer_;
  anchor_.end_visit();
}

void Anchor::end_visit() {
  if ((word_.fetch_sub(kOneVisit) & kClosed) != 0) platform::wake(&word_);
}

void Anchor::close() noexcept {
  // A task that `execute` runs on the caller's thread may destroy the executor.
  std::uint32_t with_own_visits = kClosed;
  ThreadState* self = platform::thread_slot();
  for (const Visit* visit = self != nullptr ? self->innermost_visit() : nullptr; visit != nullptr;
       visit = visit->outer_) {
    if (&visit->anchor_ == this) with_own_visits += kOneVisit;
  }
  std::uint32_t word = refuse_visits();
  // After a fork, the visits of other threads never end.
  while (word != with_own_visits && process_ == cached_process_id) {
    platform::wait(word_, word, kNever);
    word = word_.load();
  }
}

}  // namespace detail

using detail::Anchor;
using detail::Ref;

Executor::~Executor() {
  refuse_stages();
  Ref<Anchor>::adopt(anchor_.load());
}

Ref<Anchor> Executor::juc_anchor() {
  Anchor* anchor = anchor_.load();
  if (anchor == nullptr) {
    auto made = Ref<Anchor>::adopt(new Anchor(*this));
    if (anchor_.compare_exchange_strong(anchor, made.get())) anchor = made.disown();
    // refuse_stages stores its flag and then loads the anchor, so at least one of the two acts.
    if (refuses_stages_.load()) anchor->refuse_visits();
  }
  return Ref<Anchor>(*anchor);
}

void Executor::refuse_stages() noexcept {
  refuses_stages_.store(true);
  if (Anchor* anchor = anchor_.load()) anchor->close();
}

}  // namespace juc
