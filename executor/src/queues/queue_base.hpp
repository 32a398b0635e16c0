// What the library's own queues share: every way of taking tasks out of the middle.
#pragma once

#include <algorithm>

#include "juc/blocking_queue.hpp"

namespace juc::detail {

inline bool any_task(const Task&) { return true; }

// Queue has `extract(matches, limit, out)`, which moves the first `limit` matching tasks to `out`.
// It calls out.reserve() before it takes any, so that running out of memory loses none.
template <class Queue>
class QueueBase : public BlockingQueue {
 public:
  // Needs no memory.
  Task remove(Ticket ticket) override {
    struct {
      void reserve(std::size_t) {}
      void push_back(Task&& found) { task = std::move(found); }
      Task task;
    } out;
    queue().extract([ticket](const Task& task) { return task.ticket() == ticket; }, 1, out);
    return std::move(out.task);
  }

  std::vector<Task> remove_if(const Predicate& matches, std::size_t limit) final {
    std::vector<Task> out;
    queue().extract(matches, limit, out);
    return out;
  }

  std::vector<Task> drain(std::size_t limit) override {
    std::vector<Task> out;
    queue().extract([](const Task&) { return true; }, limit, out);
    return out;
  }

  std::vector<TaskInfo> snapshot(std::size_t limit) const final {
    std::vector<TaskInfo> tasks;
    visit([&tasks](const Task& task) { tasks.emplace_back(task); }, limit);
    return tasks;
  }

 private:
  friend Queue;
  QueueBase() = default;

  Queue& queue() { return static_cast<Queue&>(*this); }
};

// The same for `count` consecutive slots, and returns how many it took. The rest move back to close
// the gaps, so that as many slots at the front are empty. It looks no further than it must.
template <class Cursor, class Matches, class Out>
std::size_t extract_from_slots(Cursor cursor, std::size_t count, const Matches& matches,
                               std::size_t limit, Out& out) {
  std::size_t seen = 0;
  std::size_t taken = 0;
  for (; seen < count && taken < limit; ++seen) {
    Task& task = cursor.next();
    if (!matches(task)) continue;
    out.push_back(std::move(task));
    ++taken;
  }
  Cursor gap = cursor;
  for (std::size_t to_move = taken > 0 ? seen - taken : 0; to_move > 0;) {
    Task& task = cursor.previous();
    if (!task) continue;
    gap.previous() = std::move(task);
    --to_move;
  }
  return taken;
}

}  // namespace juc::detail
