#include "priority_queue.hpp"

#include <algorithm>
#include <mutex>

namespace juc::detail {

bool PriorityQueue::offer(Task& task) {
  const Label label = task.label();
  Lane entry(1);  // allocated first, so that no failure can leave an empty lane
  WakingLock lock(mutex_);
  Lane& lane = lanes_[label];
  entry.front() = std::move(task);
  lane.splice(lane.end(), entry);
  add_to_size(1);
  takers_.task_added(lock);
  return true;
}

Task PriorityQueue::poll() {
  Lane entry;  // freed after the unlock
  {
    const std::lock_guard lock(mutex_);
    if (lanes_.empty()) return {};
    Lane& lane = lanes_.begin()->second;
    entry.splice(entry.end(), lane, lane.begin());
    if (lane.empty()) lanes_.erase(lanes_.begin());
    add_to_size(-1);
  }
  return std::move(entry.front());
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
    Lane& tasks = lane->second;
    for (auto task = tasks.begin(); task != tasks.end() && removed.size() < limit;) {
      if (matches(*task)) {
        removed.push_back(std::move(*task));
        task = tasks.erase(task);
      } else {
        ++task;
      }
    }
    lane = tasks.empty() ? lanes_.erase(lane) : std::next(lane);
  }
  add_to_size(-static_cast<int>(removed.size()));
  return removed;
}

std::vector<TaskInfo> PriorityQueue::snapshot(std::size_t limit) const {
  std::vector<TaskInfo> tasks;
  const std::lock_guard lock(mutex_);
  for (const auto& [label, lane] : lanes_) {
    for (const Task& task : lane) {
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
