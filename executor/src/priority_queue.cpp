#include "priority_queue.hpp"

#include <algorithm>
#include <mutex>

namespace juc::detail {

void PriorityQueue::Lane::close_gaps() {
  std::erase_if(slots, [](const Task& slot) { return !slot; });
  taken = 0;
}

bool PriorityQueue::offer(Task& task) {
  const Label label = task.label();
  WakingLock lock(mutex_);
  const auto [lane, is_new] = lanes_.try_emplace(label);
  try {
    lane->second.slots.push_back(std::move(task));
  } catch (...) {
    if (is_new) lanes_.erase(lane);
    throw;
  }
  add_to_size(1);
  takers_.task_added(lock);
  return true;
}

Task PriorityQueue::poll() {
  const std::lock_guard lock(mutex_);
  if (lanes_.empty()) return {};
  Lane& lane = lanes_.begin()->second;
  Task task = std::move(lane.slots[lane.taken++]);
  if (lane.tasks().empty()) {
    lanes_.erase(lanes_.begin());
  } else if (lane.taken > 3 * lane.tasks().size()) {
    lane.close_gaps();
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

std::vector<Task> PriorityQueue::remove_if(const Predicate& matches, std::size_t limit) {
  std::vector<Task> removed;
  const std::lock_guard lock(mutex_);
  removed.reserve(std::min(limit, static_cast<std::size_t>(size_.load())));
  for (auto lane = lanes_.begin(); lane != lanes_.end() && removed.size() < limit;) {
    for (Task& task : lane->second.tasks()) {
      if (removed.size() < limit && matches(task)) removed.push_back(std::move(task));
    }
    lane->second.close_gaps();
    lane = lane->second.slots.empty() ? lanes_.erase(lane) : std::next(lane);
  }
  add_to_size(-static_cast<int>(removed.size()));
  return removed;
}

std::vector<TaskInfo> PriorityQueue::snapshot(std::size_t limit) const {
  std::vector<TaskInfo> tasks;
  const std::lock_guard lock(mutex_);
  for (const auto& [label, lane] : lanes_) {
    for (const Task& task : lane.tasks()) {
      if (tasks.size() == limit) return tasks;
      tasks.emplace_back(task);
    }
  }
  return tasks;
}

int PriorityQueue::size() const {
  const std::lock_guard lock(mutex_);
  return size_.load(std::memory_order_relaxed);
}

}  // namespace juc::detail
