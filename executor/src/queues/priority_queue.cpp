#include "queues/priority_queue.hpp"

#include <algorithm>

#include "juc/detail/cleanup.hpp"
#include "os/assert.hpp"
#include "os/mutex_lock.hpp"

namespace juc::detail {

bool PriorityQueue::offer(Task& task) {
  const Label label = task.label();
  WakingLock lock(mutex_);
  const auto lane = lanes_.try_emplace(label).first;
  Cleanup if_it_throws([&]() JUC_REQUIRES(mutex_) {
    if (lane->second.empty()) lanes_.erase(lane);
  });
  lane->second.push_back(task);
  if_it_throws.dismiss();
  add_to_size(1);
  takers_.task_added(lock);
  return true;
}

Task PriorityQueue::poll() {
  const MutexLock lock(mutex_);
  JUC_ASSERT_ON_ATOMICS(lanes_.empty() == (size_.load() == 0));  // invariant 2
  if (lanes_.empty()) return {};
  Lane& lane = lanes_.begin()->second;
  JUC_ASSERT(!lane.empty());  // invariant 1
  Task task = lane.pop_front();
  if (lane.empty()) {
    lanes_.erase(lanes_.begin());
  } else {
    lane.trim();
  }
  add_to_size(-1);
  return task;
}

Task PriorityQueue::poll_for(Duration timeout) {
  ThreadState::current().throw_if_interrupted();
  Task task = poll();
  if (!task && timeout > Duration()) task = takers_.wait(*this, mutex_, deadline_after(timeout));
  return task;
}

void PriorityQueue::visit(const Visitor& look, std::size_t limit) const {
  const MutexLock lock(mutex_);
  for (const auto& [label, lane] : lanes_) {
    for (std::size_t i = 0; i < lane.size(); ++i) {
      if (limit-- == 0) return;
      look(lane[i]);
    }
  }
}

int PriorityQueue::size() const {
  const MutexLock lock(mutex_);
  return size_.load(std::memory_order_relaxed);
}

}  // namespace juc::detail
