/// @file
/// The interface of a pool's work queue.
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

/// Java's `BlockingQueue<Runnable>`. An empty Task stands for null.
///
/// A queue of your own must be safe from any thread, with every call taking effect at one instant,
/// as it does under a mutex. The calls that can wait must throw InterruptedException on an
/// interrupt (juc::Condition does), since that is how a pool wakes its idle workers.
///
/// What a thread did before it added a task happens before the call that takes the task out.
class BlockingQueue {
 public:
  /// The capacity of a queue that has no bound.
  static constexpr int kUnbounded = std::numeric_limits<int>::max();
  /// A `limit` that leaves no task out.
  static constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();

  /// Chooses tasks for remove_if. Called under the queue's lock: it must neither use the queue nor
  /// throw.
  using Predicate = std::function<bool(const Task&)>;
  /// See `visit`.
  using Visitor = std::function<void(const Task&)>;

  /// A queue may be destroyed through this interface.
  virtual ~BlockingQueue() = default;

  /// Adds the task if there is room, and never waits. It moves from `task` only when it returns
  /// true: a refused task stays with the caller. The library's queues throw
  /// IllegalArgumentException for an empty task.
  virtual bool offer(Task& task) = 0;
  /// As offer(), but waits up to `timeout` for room. Throws InterruptedException.
  virtual bool offer_for(Task& task, Duration timeout) = 0;
  /// Waits for room, and adds the task. Throws as offer_for() does.
  void put(Task task) { offer_for(task, Duration::forever()); }

  /// Takes the head, or gives an empty Task if there is none. Never waits.
  virtual Task poll() = 0;
  /// Takes the head, or gives an empty Task if none came within `timeout`. Throws
  /// InterruptedException.
  virtual Task poll_for(Duration timeout) = 0;
  /// Waits for a task, and takes it. Throws InterruptedException.
  Task take() { return poll_for(Duration::forever()); }
  /// Whether workers must be idle whenever they call poll_for.
  ///
  /// Between two tasks a worker first tries poll_for with no time to wait, and stays active. Return
  /// true if your poll_for does more than take, say to pause the pool: workers then call it as
  /// Java's do, once for each task, idle, and open to the pool's interrupts. A pool asks once.
  virtual bool needs_idle_takers() const { return false; }

  /// Takes out the first task with this ticket. Empty if there is none.
  virtual Task remove(Ticket ticket) = 0;
  /// Takes out the first `limit` tasks that match, in the order that they would have been taken.
  virtual std::vector<Task> remove_if(const Predicate& matches, std::size_t limit) = 0;
  /// Java's drainTo: what up to `limit` calls of poll() would give.
  virtual std::vector<Task> drain(std::size_t limit) = 0;

  /// The first `limit` tasks, in the order that they would be taken.
  virtual std::vector<TaskInfo> snapshot(std::size_t limit) const = 0;
  /// The first task of snapshot(), if there is one. It stays in the queue.
  std::optional<TaskInfo> peek() const;
  /// Shows `look` the tasks that snapshot() would list. That is under the queue's lock, so `look`
  /// must not use the queue. Unless you override it, it goes through `remove_if`, and `look` must
  /// not throw.
  virtual void visit(const Visitor& look, std::size_t limit) const;

  /// How many tasks it holds. Other threads may have changed that by the time it returns.
  virtual int size() const = 0;
  /// How many more tasks it has room for. Other threads may have changed that by the time it
  /// returns.
  virtual int remaining_capacity() const = 0;
  /// Whether size() is zero.
  bool is_empty() const { return size() == 0; }
};

/// Passes every call to another queue. Derive from it to change a few of them.
class ForwardingQueue : public BlockingQueue {
 public:
  /// Owns `inner`. Throws IllegalArgumentException for null.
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
