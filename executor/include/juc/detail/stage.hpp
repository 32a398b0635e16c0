// What the handles of one CompletableFuture share: its outcome, and the steps that wait for it.
// Safe from any thread.
//
// Who owns what:
// 1. A stage owns the steps that wait for it, through the links in its list. A step does not own a
//    source that is pending, so a graph that nobody can complete any more is freed.
// 2. A link's `source` is not counted. It is cleared under the target's lock before the source can
//    be freed, so whoever holds that lock may look at it.
// 3. No thread holds the locks of two stages, and none runs user code under one.
//
// Who runs what, as on JDK 17:
// 4. A thread that *serves* a finished stage delivers its links one by one, the newest first.
// 5. If a delivery finishes its step, that step's links come next, the oldest first. All but the
//    first wait at the front of the list being served, so the thread's stack does not grow.
// 6. Several threads may serve one stage: whoever completes or cancels it, even in vain; a thread
//    that has waited for it; and the worker that has just run one of its async steps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <vector>

#include "juc/detail/counted.hpp"
#include "juc/detail/mutex.hpp"
#include "juc/duration.hpp"

namespace juc::detail {

class Stage;
class Step;
using StageRef = Ref<Stage>;

// "`target` waits for `source`".
struct Link {
  Stage* source = nullptr;
  Step* target = nullptr;
  Link* older = nullptr;  // null unless it is in a list
  Link* newer = nullptr;
  bool owns_source = false;  // while it waits in another stage's list (5)
};

// A circular list.
class Links {
 public:
  bool empty() const { return newest_ == nullptr; }
  int size() const;
  void push_newest(Link& link);
  void erase(Link& link);
  // Null if it is empty.
  Link* pop_newest();
  Link* pop_oldest();

 private:
  Link* newest_ = nullptr;
};

// A result that is not yet a stage's. Exactly one member is set.
struct Outcome {
  void* value = nullptr;  // inside the stage itself
  StageRef holder{};      // another stage, which has the value
  std::exception_ptr failure{};
};

class Stage : public Abandonable {
 public:
  enum Status : std::uint8_t { kPending, kSucceeded, kFailed };

  // May miss a completion that has only just returned, which is_done() does not.
  Status status() const { return status_.load(); }
  bool is_done() const {
    if (status() != kPending) return true;
    mutex_.wait_for_holder();
    return status() != kPending;
  }

  void release() { Counted::release(/*may_race_with_try_retain=*/status() == kPending); }

  // For a stage that has succeeded. Stages that pass a value on share the one object. Both throw
  // IllegalStateException once it has been taken.
  void* value() {
    Stage& holder = value_holder();
    if (holder.is_value_taken_.load(std::memory_order_relaxed)) throw_value_was_taken();
    return holder.outcome_.value;
  }
  void* take_value();

  // For a stage that is done. Null if it succeeded.
  const std::exception_ptr& failure() const { return outcome_.failure; }
  // Its outcome as the next stage has it, with a failure wrapped in a CompletionException.
  Outcome passed_on();

  // From outside. False if it was done already. Serves it either way.
  bool complete(Outcome outcome);
  bool cancel();
  void abandon() final { cancel(); }
  // For a stage that no other thread knows yet, and that no step waits for.
  void finish_before_sharing(Outcome outcome) {
    status_.store(outcome.failure ? kFailed : kSucceeded, std::memory_order_relaxed);
    outcome_ = std::move(outcome);
  }
  void succeed_before_sharing(void* value) {
    outcome_.value = value;
    status_.store(kSucceeded, std::memory_order_relaxed);
  }

  // These return only if it has succeeded.
  void get(Duration timeout) {
    if (status() != kSucceeded) get_slowly(timeout);
  }
  void join() {
    if (status() != kSucceeded) join_slowly();
  }

  int count_dependents() const;

 protected:
  ~Stage() override {
    if (!links_.empty()) drop_links();
  }

 private:
  friend class Step;

  // It was completed from outside.
  virtual void leave_sources() {}
  // Runs its task here if that still waits in the shared pool's queue. Otherwise adds its pending
  // sources to the list.
  virtual void run_if_queued(std::vector<StageRef>& /*sources*/) {}

  Stage& value_holder() { return outcome_.holder ? *outcome_.holder : *this; }
  [[noreturn]] static void throw_value_was_taken();

  void drop_links() noexcept;
  // Null if it is being destroyed, or has no handle.
  StageRef pin();
  // A loser's outcome stays with the caller, to be destroyed after the unlock.
  [[gnu::always_inline]] bool finish(Outcome& outcome) JUC_REQUIRES(mutex_) {
    if (status_.load(std::memory_order_relaxed) != kPending) return false;
    if (outcome.value != nullptr) [[likely]] {
      outcome_.value = outcome.value;
    } else {
      outcome_ = std::move(outcome);
    }
    status_.store(outcome_.failure ? kFailed : kSucceeded, std::memory_order_release);
    return true;
  }
  // False if it is done.
  bool attach(Link& link) JUC_EXCLUDES(mutex_);
  // False if the link is not listed here, or is about to be delivered.
  bool detach(Link& link) JUC_EXCLUDES(mutex_);
  Link* take_newest() JUC_REQUIRES(mutex_);
  // `first` has been taken from the list already.
  void serve(Link* first = nullptr) JUC_EXCLUDES(mutex_);
  void follow(Link* link) JUC_EXCLUDES(mutex_);
  void take_over(Links& links, Stage& source) JUC_EXCLUDES(mutex_);
  void serve_unless_nested();
  // These four are in waiting.cpp.
  void run_what_it_waits_for();
  bool await(Duration timeout, bool interruptible);
  void get_slowly(Duration timeout);
  void join_slowly();

  Atomic<Status> status_{kPending};
  std::atomic<bool> is_value_taken_{false};
  // Whether one of its references is its only link's, or later its task's. If that is the last, it
  // has no handle and can get none, so the thread that finishes it needs no lock.
  std::atomic<bool> is_owned_by_a_link_{false};
  std::atomic<bool> may_have_links_{false};  // spares a thread that would serve it the lock
  mutable Mutex mutex_{Mutex::CheapToUnlock()};
  Links links_ JUC_GUARDED_BY(mutex_);
  Outcome outcome_;  // written once, before status_
};

// Stands for the value of a stage that has none.
inline constinit std::byte no_value{};

// A stage that has this outcome.
StageRef stage_with(Outcome outcome);

// A CompletionException around `failure`, unless it is one.
std::exception_ptr wrapped(const std::exception_ptr& failure);

}  // namespace juc::detail
