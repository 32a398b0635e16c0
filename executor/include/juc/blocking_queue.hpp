// Java's BlockingQueue<Runnable>. An empty Task stands for null.
//
// A queue of your own must be safe from any thread, with every call taking effect at one instant,
// as it does under a mutex. The calls that can wait must throw InterruptedException on an
// interrupt (juc::Condition does), since that is how a pool wakes its idle workers.
//
// What a thread did before it added a task happens before the call that takes the task out.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "juc/duration.hpp"
#include "juc/task.hpp"

namespace juc {

class BlockingQueue {
 public:
  static constexpr int kUnbounded = std::numeric_limits<int>::max();
  static constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();

  // Called under the queue's lock: it must neither use the queue nor throw.
  using Predicate = std::function<bool(const Task&)>;
  /// See `visit`.
  using Visitor = std::function<void(const Task&)>;

  virtual ~BlockingQueue() = default;

  // These move from `task` only when they return true: a refused task stays with the caller. The
  // first never waits for room; the others do, and throw InterruptedException if they are
  // interrupted. The library's queues throw IllegalArgumentException for an empty task.
  virtual bool offer(Task& task) = 0;
  virtual bool offer_for(Task& task, Duration timeout) = 0;
  void put(Task task) { offer_for(task, Duration::forever()); }

  // These take the head, or give an empty Task if none came in time. The first never waits; the
  // others do, and throw InterruptedException.
  virtual Task poll() = 0;
  virtual Task poll_for(Duration timeout) = 0;
  Task take() { return poll_for(Duration::forever()); }
  // Between two tasks a worker first tries poll_for with no time to wait, and stays active. Return
  // true if your poll_for does more than take, say to pause the pool: workers then call it as
  // Java's do, once for each task, idle, and open to the pool's interrupts. A pool asks once.
  virtual bool needs_idle_takers() const { return false; }

  // Takes out the first task with this ticket. Empty if there is none.
  virtual Task remove(Ticket ticket) = 0;
  // Takes out the first `limit` tasks that match, in the order that they would have been taken.
  virtual std::vector<Task> remove_if(const Predicate& matches, std::size_t limit) = 0;
  // Java's drainTo: what up to `limit` calls of poll() would give.
  virtual std::vector<Task> drain(std::size_t limit) = 0;

  // The first `limit` tasks, in the order that they would be taken.
  virtual std::vector<TaskInfo> snapshot(std::size_t limit) const = 0;
  std::optional<TaskInfo> peek() const;
  /// Shows `look` the same tasks, under the queue's lock, so it must not use the queue. Unless you
  /// override it, it goes through `remove_if`, and `look` must not throw.
  virtual void visit(const Visitor& look, std::size_t limit) const;

  // Other threads may have changed these by the time that they return.
  virtual int size() const = 0;
  virtual int remaining_capacity() const = 0;
  bool is_empty() const { return size() == 0; }
};

// Passes every call to another queue. Derive from it to change a few of them.
class ForwardingQueue : public BlockingQueue {
 public:
  // Throws IllegalArgumentException for null.
  explicit ForwardingQueue(std::unique_ptr<BlockingQueue> inner);

  bool offer(Task& task) override;
  bool offer_for(Task& task, Duration timeout) override;
  Task poll() override;
  Task poll_for(Duration timeout) override;
  bool needs_idle_takers() const override { return inner_->needs_idle_takers(); }
  Task remove(Ticket ticket) override;
  std::vector<Task> remove_if(const Predicate& matches, std::size_t limit) override;
  std::vector<Task> drain(std::size_t limit) override;
  std::vector<TaskInfo> snapshot(std::size_t limit) const override;
  void visit(const Visitor& look, std::size_t limit) const override;
  int size() const override;
  int remaining_capacity() const override;

 private:
  const std::unique_ptr<BlockingQueue> inner_;
};

}  // namespace juc
