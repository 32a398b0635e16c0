// Tasks in the order of their labels, and equal ones in the order added. Guarded by its owner's
// lock.
//
// They lie in short sorted runs, which a tree keeps in order. So taking the first compares nothing,
// and adding one touches far less memory than in a heap or a tree of single tasks. The comparator
// runs only in `add`, before the task is taken, so it may throw.
//
// 1. No run in the tree is empty, and each ends before the next begins.
#pragma once

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "juc/queues.hpp"
#include "queues/task_ring.hpp"

namespace juc::detail {

class SortedTasks {
 public:
  using Comparator = PriorityBlockingQueue::Comparator;

  // An empty comparator stands for the lowest priority first.
  explicit SortedTasks(Comparator runs_before)
      : order_{std::move(runs_before)}, runs_(ByFront{&order_}) {}

  bool empty() const { return runs_.empty(); }
  void add(Label label, Task& task);
  Task take_first();
  void visit(const BlockingQueue::Visitor& look, std::size_t limit) const;

  // As QueueBase asks, but the caller reserves. Returns how many it took.
  template <class Matches, class Out>
  std::size_t extract(const Matches& matches, std::size_t limit, Out& out) {
    std::size_t taken = 0;
    for (auto run = runs_.begin(); run != runs_.end() && taken < limit;) {
      Entry* kept = run->first;
      for (Entry& entry : run->entries()) {
        if (taken < limit && matches(entry.task)) {
          out.push_back(std::move(entry.task));
          ++taken;
        }
        if (entry.equals) taken += entry.equals->extract(matches, limit - taken, out);
        if (entry.task || refill(entry)) *kept++ = std::move(entry);
      }
      run->end = kept;
      run = run->entries().empty() ? runs_.erase(run) : std::next(run);
    }
    return taken;
  }

 private:
  struct Entry {
    Label label;
    Task task;
    std::unique_ptr<TaskRing> equals{};  // that came later; most programs have few priorities
  };

  // Its contents change inside the tree, but only in ways that keep its place there.
  struct Run {
    // Longer ones make the tree smaller, and each insertion dearer.
    static constexpr std::size_t kSlots = 32;

    Run() = default;
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    std::span<Entry> entries() const { return {first, end}; }

    mutable Entry* first = nullptr;
    mutable Entry* end = nullptr;
    mutable std::array<Entry, kSlots> slots;
  };

  struct Order {
    bool operator()(const Label& a, const Label& b) const {
      return custom ? custom(a, b) : a.priority < b.priority;
    }

    Comparator custom;
  };

  struct ByFront {
    using is_transparent = void;

    static const Label* front_of(const Label& label) { return &label; }
    static const Label* front_of(const Run& run) { return &run.first->label; }
    bool operator()(const auto& a, const auto& b) const {
      return (*order)(*front_of(a), *front_of(b));
    }

    const Order* order;
  };

  using Runs = std::set<Run, ByFront>;

  Runs::node_type make_run();
  bool refill(Entry& entry) const;
  void split(Runs::iterator full);

  const Order order_;
  Runs runs_;
  Runs::node_type spare_;  // so that a queue which is often empty allocates nothing
};

}  // namespace juc::detail
