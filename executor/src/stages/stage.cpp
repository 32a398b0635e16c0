#include "juc/detail/stage.hpp"

#include "juc/detail/cleanup.hpp"
#include "juc/detail/step.hpp"
#include "os/assert.hpp"
#include "os/mutex_lock.hpp"
#include "stages/nesting.hpp"
#include "threads/last_resort.hpp"

namespace juc::detail {

int Links::size() const {
  int count = 0;
  for (const Link* link = newest_; link != nullptr; ++count)
    link = link->older != newest_ ? link->older : nullptr;
  return count;
}

void Links::push_newest(Link& link) {
  link.older = empty() ? &link : newest_;
  link.newer = empty() ? &link : newest_->newer;
  link.older->newer = link.newer->older = newest_ = &link;
}

void Links::erase(Link& link) {
  link.older->newer = link.newer;
  link.newer->older = link.older;
  if (newest_ == &link) newest_ = link.older != &link ? link.older : nullptr;
  link.older = nullptr;
}

Link* Links::pop_newest() {
  Link* link = newest_;
  if (link != nullptr) erase(*link);
  return link;
}

Link* Links::pop_oldest() {
  Link* link = empty() ? nullptr : newest_->newer;
  if (link != nullptr) erase(*link);
  return link;
}

std::exception_ptr wrapped(const std::exception_ptr& failure) {
  if (exception_cast<CompletionException>(failure) != nullptr) return failure;
  return std::make_exception_ptr(CompletionException(failure));
}

void Stage::drop_links() noexcept {
  mutex_.assume_held();  // nobody else can reach a stage that is being destroyed
  while (Link* link = links_.pop_newest()) {
    JUC_ASSERT(!link->owns_source);  // a finished stage is served until its list is empty
    const auto target = Ref<Step>::adopt(link->target);
    const MutexLock lock(target->mutex_);
    link->source = nullptr;  // invariant 2
    target->is_owned_by_a_link_.store(false);
  }
}

StageRef Stage::pin() {
  return try_retain(is_owned_by_a_link_.load() ? 1 : 0) ? StageRef::adopt(this) : StageRef();
}

void Stage::throw_value_was_taken() {
  throw IllegalStateException("the stage's value has been moved out");
}

void* Stage::take_value() {
  Stage& holder = value_holder();
  if (holder.is_value_taken_.exchange(true)) throw_value_was_taken();
  return holder.outcome_.value;
}

Outcome Stage::passed_on() {
  if (failure()) return {.failure = wrapped(failure())};
  return {.holder = StageRef(value_holder())};
}

bool Stage::complete(Outcome outcome) {
  const StageRef keep_alive(*this);  // a step may destroy the caller's handle
  const bool is_nested = Nesting::taker_of_links(*this) != nullptr;
  bool has_won = false;
  Link* first = nullptr;
  {
    const MutexLock lock(mutex_);
    has_won = finish(outcome);
    if (!is_nested) first = take_newest();
  }
  is_nested ? serve_unless_nested() : serve(first);
  if (has_won) leave_sources();
  return has_won;
}

bool Stage::cancel() {
  const StageRef keep_alive(*this);
  return complete({.failure = std::make_exception_ptr(CancellationException())}) ||
         exception_cast<CancellationException>(failure()) != nullptr;
}

bool Stage::attach(Link& link) {
  const MutexLock lock(mutex_);
  if (status_.load(std::memory_order_relaxed) != kPending) return false;
  links_.push_newest(link);
  may_have_links_.store(true, std::memory_order_relaxed);
  return true;
}

bool Stage::detach(Link& link) {
  const MutexLock lock(mutex_);
  if (status_.load(std::memory_order_relaxed) != kPending || link.older == nullptr) return false;
  links_.erase(link);
  return true;
}

int Stage::count_dependents() const {
  const MutexLock lock(mutex_);
  return links_.size();
}

Link* Stage::take_newest() {
  Link* link = links_.pop_newest();
  may_have_links_.store(!links_.empty(), std::memory_order_relaxed);
  return link;
}

void Stage::serve(Link* first) {
  JUC_ASSERT_ON_ATOMICS(status() != kPending);
  Cleanup if_the_thread_is_ended([this] { serve(); });
  follow(first);
  while (may_have_links_.load(std::memory_order_relaxed)) {
    follow([this] {
      const MutexLock lock(mutex_);
      return take_newest();
    }());
  }
  if_the_thread_is_ended.dismiss();
}

// Delivers a link, and goes on for as long as that finishes a step with links of its own (5).
void Stage::follow(Link* link) {
  for (StageRef source; link != nullptr;) {
    if (std::exchange(link->owns_source, false)) source = StageRef::adopt(link->source);
    auto target = Ref<Step>::adopt(link->target);
    Links next = target->deliver(static_cast<Input&>(*link), this);
    link = next.pop_oldest();
    if (!next.empty()) take_over(next, *target);
    source = std::move(target);
  }
}

// Puts links at the front of the list, so that the oldest of them is served first.
void Stage::take_over(Links& links, Stage& source) {
  const MutexLock lock(mutex_);
  while (Link* link = links.pop_newest()) {
    if (!std::exchange(link->owns_source, true)) source.retain();
    links_.push_newest(*link);
  }
  may_have_links_.store(true, std::memory_order_relaxed);
}

void Stage::serve_unless_nested() {
  Stage* taker = Nesting::taker_of_links(*this);
  if (taker == nullptr) return serve();
  Links links;
  {
    const MutexLock lock(mutex_);
    links = std::exchange(links_, {});
  }
  taker->take_over(links, *this);
}

}  // namespace juc::detail
