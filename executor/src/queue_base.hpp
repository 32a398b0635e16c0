// The calls that the library's own queues derive from remove_if.
#pragma once

#include "juc/blocking_queue.hpp"

namespace juc::detail {

inline bool any_task(const Task&) { return true; }

class QueueBase : public BlockingQueue {
 public:
  Task remove(Ticket ticket) final {
    std::vector<Task> removed =
        remove_if([ticket](const Task& task) { return task.ticket() == ticket; }, 1);
    return removed.empty() ? Task() : std::move(removed.front());
  }

  std::vector<Task> drain(std::size_t limit) override { return remove_if(any_task, limit); }
};

}  // namespace juc::detail
