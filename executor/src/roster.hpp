// A pool's workers, past and present, and their statistics. Guarded by the pool's lock.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <vector>

#include "juc/task.hpp"
#include "thread_state.hpp"

namespace juc::detail {

struct alignas(kCacheLine) Worker {
  Worker() { busy.lock(); }

  // Held except while it waits for a task. Whoever else gets it may interrupt without harming one.
  Mutex busy;
  Atomic<std::int64_t> completed{0};  // only the worker writes it
  Task first_task;
  // Both are set on enrolment, before the thread starts.
  std::shared_ptr<ThreadState> thread;
  std::list<std::shared_ptr<Worker>>::iterator place;
};

class Roster {
 public:
  void enrol(const std::shared_ptr<Worker>& worker, std::shared_ptr<ThreadState> thread);
  void strike_off(Worker& worker);

  // Returns the stops to request once the lock is released.
  [[nodiscard]] std::vector<std::stop_source> interrupt_all();
  // Makes the idle workers look at the pool again.
  void interrupt_idle();
  // Enough to end a shutdown: each worker that leaves does it again, and a busy one will leave.
  void interrupt_first_if_idle();

  int size() const { return static_cast<int>(present_.size()); }
  int largest_size() const { return largest_size_; }
  int busy_count() const;
  std::int64_t completed_count() const;

  bool includes(const ThreadState& thread) const;
  // A thread that may still be running, or null. Call forget() once it is joined.
  std::shared_ptr<ThreadState> any_thread() const;
  // Returns the thread's worker if that never left, as when its body did not run the worker loop.
  std::shared_ptr<Worker> forget(const std::shared_ptr<ThreadState>& thread);

 private:
  std::list<std::shared_ptr<Worker>> present_;
  std::list<std::shared_ptr<ThreadState>> leaving_;
  int largest_size_ = 0;
  std::int64_t completed_by_leavers_ = 0;
};

}  // namespace juc::detail
