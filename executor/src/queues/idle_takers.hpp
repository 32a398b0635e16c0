// The threads that found a queue empty, and the rule for waking them.
//
// At most one is the scout: it is awake, or has been woken, and will look at the queue again before
// it sleeps. While there is a scout, producers wake nobody, so a burst costs one system call.
//
// 1. If the queue holds a task and a taker sleeps, there is a scout. A producer that finds none
//    appoints the taker that has slept longest, which is Java's order.
// 2. The role is given up only under the producers' lock, and the queue is looked at under the same
//    lock. A scout that leaves with a task appoints the next if more are queued.
// 3. Only the scout spins, and only it touches spin_.
#pragma once

#include "os/mutex_lock.hpp"
#include "threads/adaptive_spin.hpp"
#include "threads/waiter.hpp"

namespace juc::detail {

class IdleTakers {
 public:
  // Call under the producers' lock whenever a task is queued.
  void task_added(WakingLock& lock) {
    if (!sleepers_.empty() && become_scout()) lock.wake_first(sleepers_);
  }

  // Waits for a task of `queue`, which has poll(), a lock-free has_task(), and going_idle().
  template <class Queue>
  Task wait(Queue& queue, Mutex& producers_lock, Instant deadline) JUC_EXCLUDES(producers_lock) {
    bool is_scout = become_scout();
    Task task = is_scout ? spin_for_task(queue) : Task();
    while (!task) {
      Waiter waiter;
      bool must_sleep = false;
      {
        const MutexLock lock(producers_lock);
        must_sleep = !queue.has_task();
        if (must_sleep) {
          if (is_scout) resign();
          sleepers_.push_back(waiter);
        }
      }
      if (must_sleep) {
        const Instant start = platform::now();
        if (!waiter.await(&sleepers_, producers_lock, deadline)) return {};
        is_scout = true;
        spin_.slept_since(start);
      }
      task = queue.poll();
      if (!task && is_scout) task = spin_for_task(queue);
    }
    if (is_scout) {
      WakingLock lock(producers_lock);
      resign();
      if (!sleepers_.empty() && queue.has_task()) task_added(lock);
    }
    return task;
  }

 private:
  bool become_scout() {
    return !has_scout_.load(std::memory_order_relaxed) &&
           !has_scout_.exchange(true, std::memory_order_acquire);
  }

  // Releases spin_ to the exchange in become_scout.
  void resign() { has_scout_.store(false, std::memory_order_release); }

  template <class Queue>
  Task spin_for_task(Queue& queue) {
    const ThreadState& self = ThreadState::current();
    Task task;
    const auto look = [&] {
      if (queue.has_task()) task = queue.poll();
      return task || self.is_interrupted();
    };
    spin_.until(look, [&] { return queue.size() > AdaptiveSpin::kTasksWorthATimeSlice; });
    if (!task) queue.going_idle();
    return task;
  }

  // Guarded by the producers' lock, which is the queue's, so no annotation here can name it.
  WaitList sleepers_;
  Atomic<bool> has_scout_{false};
  AdaptiveSpin spin_;
};

}  // namespace juc::detail
