#include "queues/priority_queue.hpp"

#include "os/assert.hpp"
#include "os/mutex_lock.hpp"

namespace juc::detail {

bool PriorityQueue::offer(Task& task) {
  const Label label = task.label();
  WakingLock lock(mutex_);
  tasks_.add(label, task);
  add_to_size(1);
  takers_.task_added(lock);
  return true;
}

Task PriorityQueue::poll() {
  const MutexLock lock(mutex_);
  JUC_ASSERT_ON_ATOMICS(tasks_.empty() == (size_.load() == 0));  // invariant 1
  if (tasks_.empty()) return {};
  add_to_size(-1);
  return tasks_.take_first();
}

Task PriorityQueue::poll_for(Duration timeout) {
  ThreadState::current().throw_if_interrupted();
  Task task = poll();
  if (!task && timeout > Duration()) task = takers_.wait(*this, mutex_, deadline_after(timeout));
  return task;
}

void PriorityQueue::visit(const Visitor& look, std::size_t limit) const {
  const MutexLock lock(mutex_);
  tasks_.visit(look, limit);
}

int PriorityQueue::size() const {
  const MutexLock lock(mutex_);
  return size_.load(std::memory_order_relaxed);
}

}  // namespace juc::detail
