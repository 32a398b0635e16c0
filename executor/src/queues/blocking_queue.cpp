#include "juc/blocking_queue.hpp"

#include <utility>

namespace juc {

std::optional<TaskInfo> BlockingQueue::peek() const {
  std::vector<TaskInfo> head = snapshot(1);
  return head.empty() ? std::nullopt : std::optional(std::move(head.front()));
}

void BlockingQueue::visit(const Visitor& look, std::size_t limit) const {
  const auto look_and_keep = [&](const Task& task) {
    if (limit > 0) {
      --limit;
      look(task);
    }
    return false;
  };
  const_cast<BlockingQueue&>(*this).remove_if(look_and_keep, kAll);
}

ForwardingQueue::ForwardingQueue(std::unique_ptr<BlockingQueue> inner) : inner_(std::move(inner)) {
  if (!inner_) throw IllegalArgumentException("the queue is null");
}

bool ForwardingQueue::offer(Task& task) {
  detail::require_not_empty(task);
  return inner_->offer(task);
}

bool ForwardingQueue::offer_for(Task& task, Duration timeout) {
  detail::require_not_empty(task);
  return inner_->offer_for(task, timeout);
}

Task ForwardingQueue::poll() { return inner_->poll(); }

Task ForwardingQueue::poll_for(Duration timeout) { return inner_->poll_for(timeout); }

Task ForwardingQueue::remove(Ticket ticket) { return inner_->remove(ticket); }

std::vector<Task> ForwardingQueue::remove_if(const Predicate& matches, std::size_t limit) {
  return inner_->remove_if(matches, limit);
}

std::vector<Task> ForwardingQueue::drain(std::size_t limit) { return inner_->drain(limit); }

std::vector<TaskInfo> ForwardingQueue::snapshot(std::size_t limit) const {
  return inner_->snapshot(limit);
}

void ForwardingQueue::visit(const Visitor& look, std::size_t limit) const {
  inner_->visit(look, limit);
}

int ForwardingQueue::size() const { return inner_->size(); }

int ForwardingQueue::remaining_capacity() const { return inner_->remaining_capacity(); }

}  // namespace juc
