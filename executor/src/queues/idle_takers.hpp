// The threads that found a queue empty, and the rule for waking them.
//
// At most one of them is the poller: it is awake, or has been woken, and will poll the queue again
// before it sleeps. While there is a poller, producers wake nobody, so a burst of tasks costs
// one system call.
//
// 1. If the queue holds a task and a taker sleeps, there is a poller or a stand-in (4). A producer
//    that finds no poller wakes the taker that has slept longest, which is Java's order, and makes
//    it the poller.
// 2. A producer may add a task, and wake nobody, just as the poller gives up. So the poller gives
//    up only under the producers' lock, and checks the queue under the same lock. If it leaves with
//    a task and more are queued, it wakes the next poller.
// 3. Only the poller spins, and only it touches spin_.
// 4. The poller may be waiting for a core. While it leaves tasks lying, producers wake stand-ins.
//    No task wakes two takers, since that would change which one is next in turn.
#pragma once

#include <bit>
#include <cstdint>

#include "os/assert.hpp"
#include "os/mutex_lock.hpp"
#include "threads/adaptive_spin.hpp"
#include "threads/waiter.hpp"

namespace juc::detail {

class IdleTakers {
 public:
  // Call under the producers' lock whenever a task is queued.
  void task_added(WakingLock& lock) {
    if (sleepers_.empty() || try_wake_poller(lock) || !is_poller_late()) return;
    lock.wake_first(sleepers_);
    ++stand_ins_;
  }

  // Waits for a task of `queue`, which has poll(), size(), going_idle(), and a lock-free
  // has_more_than(tasks).
  template <class Queue>
  Task wait(Queue& queue, Mutex& producers_lock, Instant deadline) JUC_EXCLUDES(producers_lock) {
    Role role = try_become_poller() ? kPoller : kNone;
    Task task = role == kPoller ? spin_for_task(queue) : Task();
    while (!task) {
      Waiter waiter;
      bool must_sleep = false;
      {
        const MutexLock lock(producers_lock);
        must_sleep = !queue.has_more_than(0);
        if (must_sleep) {
          give_up(role);
          sleepers_.push_back(waiter);
          latest_sleep_ = platform::now();
        }
      }
      if (must_sleep) {
        if (!waiter.await(&sleepers_, producers_lock, deadline)) return {};
        role = waiter.is_poller ? kPoller : kStandIn;
        // Takers are woken in turn, so this one's own sleep says little of the gap between tasks.
        if (role == kPoller) spin_.slept_since(gap_start_, waiter.thread.latest_wake_up());
      }
      task = queue.poll();
      if (!task && role == kPoller) task = spin_for_task(queue);
    }
    if (role != kNone) {
      WakingLock lock(producers_lock);
      give_up(role);
      if (!sleepers_.empty() && queue.has_more_than(stand_ins_)) try_wake_poller(lock);
    }
    return task;
  }

 private:
  enum Role { kNone, kPoller, kStandIn };

  // A taker must be asleep. False if there is a poller already.
  bool try_wake_poller(WakingLock& lock) {
    if (!try_become_poller()) return false;
    gap_start_ = latest_sleep_;
    lock.wake_first(sleepers_).is_poller = true;
    return true;
  }

  bool try_become_poller() {
    return !has_poller_.load(std::memory_order_relaxed) &&
           !has_poller_.exchange(true, std::memory_order_acquire);
  }

  // Call for each task that is left to the poller. A burst reads the clock ever more rarely, and
  // soon not at all: its tasks wait for each other, and more takers would only take its core.
  bool is_poller_late() {
    constexpr std::int64_t kUsualWakeUpNanos = 25'000;
    constexpr std::uint32_t kTasksOfABurst = 32;
    if (tasks_left_to_poller_ == kTasksOfABurst) return false;
    if (!std::has_single_bit(++tasks_left_to_poller_)) return false;
    const Instant now = platform::now();
    const bool is_first = tasks_left_to_poller_ == 1;
    if (!is_first && now - left_since_ < kUsualWakeUpNanos) return false;
    tasks_left_to_poller_ = 1;
    left_since_ = now;
    return !is_first;
  }

  // Releases spin_ to the exchange in try_become_poller.
  void give_up(Role role) {
    if (role == kStandIn) --stand_ins_;
    if (role != kPoller) return;
    JUC_ASSERT_ON_ATOMICS(has_poller_.load());
    tasks_left_to_poller_ = 0;
    has_poller_.store(false, std::memory_order_release);
  }

  template <class Queue>
  Task spin_for_task(Queue& queue) {
    JUC_ASSERT_ON_ATOMICS(has_poller_.load());  // invariant 3
    const ThreadState& self = ThreadState::current();
    Task task;
    const auto look = [&] {
      if (queue.has_more_than(0)) {
        task = queue.poll();
        // A busy worker got there first, as when each task submits the next. Looking again at once
        // would only take the queue's cache lines from that worker.
        constexpr int kMicrosAfterALostRace = 10;
        if (!task) platform::busy_wait(kMicrosAfterALostRace);
      }
      return task || self.is_interrupted();
    };
    spin_.until(look, [&] { return queue.size() > AdaptiveSpin::kTasksWorthATimeSlice; });
    if (!task) queue.going_idle();
    return task;
  }

  // Guarded by the producers' lock, which is the queue's, so no annotation here can name it.
  WaitList sleepers_;
  Instant latest_sleep_ = 0;  // when any taker last began one
  std::uint32_t tasks_left_to_poller_ = 0;
  std::uint32_t stand_ins_ = 0;
  Instant left_since_ = 0;
  Atomic<bool> has_poller_{false};
  Instant gap_start_ = 0;  // latest_sleep_ when the poller was woken; like spin_, only for that one
  AdaptiveSpin spin_{AdaptiveSpin::kForWork};
};

}  // namespace juc::detail
