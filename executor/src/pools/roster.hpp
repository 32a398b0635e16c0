// A pool's workers, past and present, and their statistics. Guarded by the pool's lock.
//
// Only add() needs memory, so a worker can always leave and a pool can always stop. Nothing here
// runs or destroys user code.
#pragma once

#include <cstdint>
#include <list>
#include <memory>

#include "juc/task.hpp"
#include "threads/thread_state.hpp"

namespace juc::detail {

struct Worker;
using Workers = std::list<std::shared_ptr<Worker>>;

struct alignas(kCacheLine) Worker {
  Worker() { busy.lock(); }

  void become_idle() JUC_RELEASES(busy) {
    is_idle = true;
    idle_count->fetch_add(1);
    busy.unlock();
  }

  void become_busy() JUC_ACQUIRES(busy) {
    busy.lock();
    idle_count->fetch_sub(1);
    is_idle = false;
  }

  // The worker holds this except while it waits for a task. So another thread that gets it knows
  // that the worker is idle, and that an interrupt will hit no task.
  Mutex busy;
  Atomic<std::int64_t> completed{0};  // only the worker writes it
  Atomic<int>* idle_count = nullptr;  // its roster's
  bool is_idle = false;
  Task first_task;
  bool has_run = false;
  bool was_interrupted_when_busy = false;  // as of when it last went idle
  std::shared_ptr<ThreadState> thread;     // set before the thread starts

  // The roster's own, under the pool's lock, which an annotation here has no way to name.
  bool was_added = false;
  bool is_present = false;
  Workers::iterator place;
  std::stop_source stop_to_request{std::nostopstate};
};

class Roster {
 public:
  void add(const std::shared_ptr<Worker>& worker);
  // The worker must be present. It stays listed as leaving until its thread is joined.
  void mark_leaving(Worker& worker);

  // These three set interrupt flags. After unlocking, request each stop that take_stop() gives.
  void interrupt_all();
  // Makes the idle workers look at the pool again.
  void interrupt_idle();
  // Enough to finish a shutdown: each worker that leaves calls this again, and a first worker that
  // is busy will see the state after its task.
  void interrupt_first_if_idle();
  // The next stop source to request, or one without a stop state if none is left.
  std::stop_source take_stop();

  int size() const { return static_cast<int>(present_.size()); }
  int largest_size() const { return largest_size_; }
  int busy_count() const { return size() - idle_count_.load(); }
  std::int64_t completed_count() const;

  bool includes(const ThreadState* thread) const;
  // A worker whose thread may still be running, or null. Call forget() once that is joined.
  std::shared_ptr<Worker> any_worker() const;
  // True if it was still present, as when its thread's body did not run the worker loop.
  bool forget(const std::shared_ptr<Worker>& worker);
  // Forgets and returns the leaving workers whose threads have finished.
  Workers take_finished();

 private:
  void interrupt(Worker& worker);
  void interrupt_if_idle(Worker& worker);

  Workers present_;
  Workers leaving_;
  bool may_have_stops_ = false;
  int largest_size_ = 0;
  std::int64_t completed_by_leavers_ = 0;
  Atomic<int> idle_count_{0};  // each worker changes it without the lock
};

}  // namespace juc::detail
