/// @file
/// Java's blocking queues for any element type. They are the task queues of queues.hpp, and behave
/// as those do; each name is theirs with `Of`.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "juc/queues.hpp"

namespace juc {

namespace detail {

// An element, dressed as a task.
template <class T>
struct Element {
  void operator()() const {}

  T value;
};

// One whose label points to it, for a priority queue. Its destructor keeps it in a block of its
// own, where it stays put.
template <class T>
struct RankedElement {
  explicit RankedElement(T&& from) : value(std::move(from)) {}
  RankedElement(RankedElement&&) = default;
  ~RankedElement() {}

  void operator()() const {}
  Label juc_label() const { return {.id = reinterpret_cast<std::intptr_t>(std::addressof(value))}; }

  T value;
};

}  // namespace detail

/// Java's `BlockingQueue<T>`. Safe from any thread. T may be move-only.
///
/// What a thread did before it added an element happens before the call that takes it out. The
/// calls that can wait throw InterruptedException. Elements are never moved or destroyed under the
/// queue's lock. Copies of this object are handles to the same queue.
template <class T>
class BlockingQueueOf {
 public:
  /// The type of its elements.
  using value_type = T;

  /// Adds the element if there is room, and never waits. A refused one stays with the caller.
  bool offer(T&& element) const {
    return insert(element, [this](Task& task) { return tasks_->offer(task); });
  }
  /// Adds a copy of the element if there is room, and never waits.
  bool offer(const T& element) const { return offer(T(element)); }
  /// Waits up to `timeout` for room. If it fails or throws, the element stays with the caller.
  bool offer_for(T&& element, Duration timeout) const {
    return insert(element, [&](Task& task) { return tasks_->offer_for(task, timeout); });
  }
  /// Waits up to `timeout` for room, and adds a copy of the element. False on timeout.
  bool offer_for(const T& element, Duration timeout) const {
    return offer_for(T(element), timeout);
  }
  /// Waits for room, and adds the element.
  void put(T element) const { tasks_->put(dress(std::move(element))); }
  /// As `offer`, but throws IllegalStateException if there is no room.
  void add(T element) const {
    if (!offer(std::move(element))) throw IllegalStateException("the queue is full");
  }

  /// Takes the head, if there is one. Never waits.
  std::optional<T> poll() const { return undress(tasks_->poll()); }
  /// Takes the head, if one comes within `timeout`.
  std::optional<T> poll_for(Duration timeout) const { return undress(tasks_->poll_for(timeout)); }
  /// Waits for an element, and takes it.
  T take() const { return std::move(element_in(tasks_->take())); }

  /// Java's drainTo: what up to `limit` calls of poll() would give.
  std::vector<T> drain(std::size_t limit = BlockingQueue::kAll) const {
    return undress(tasks_->drain(limit));
  }
  /// Takes out the first `limit` elements that match. The predicate runs under the queue's lock, so
  /// it must neither use the queue nor throw.
  template <class Predicate>
  std::vector<T> remove_if(Predicate matches, std::size_t limit = BlockingQueue::kAll) const {
    return undress(tasks_->remove_if(
        [&](const Task& task) { return matches(std::as_const(element_in(task))); }, limit));
  }
  /// Takes out the first element that equals this one. False if there is none.
  bool remove(const T& element) const {
    return !remove_if([&](const T& each) { return each == element; }, 1).empty();
  }
  /// Drops every element.
  void clear() const {
    tasks_->remove_if([](const Task&) { return true; }, BlockingQueue::kAll);
  }

  /// Copies of the first `limit` elements, in the order that they would be taken. They are copied
  /// under the queue's lock.
  std::vector<T> snapshot(std::size_t limit = BlockingQueue::kAll) const {
    std::vector<T> copies;
    tasks_->visit([&](const Task& task) { copies.push_back(element_in(task)); }, limit);
    return copies;
  }
  /// A copy of the head, if there is one. It is copied under the queue's lock.
  std::optional<T> peek() const {
    std::optional<T> head;
    tasks_->visit([&](const Task& task) { head.emplace(element_in(task)); }, 1);
    return head;
  }

  /// How many elements it holds. Other threads may have changed that by the time it returns.
  int size() const { return tasks_->size(); }
  /// Whether size() is zero.
  bool is_empty() const { return size() == 0; }
  /// How many more it has room for.
  int remaining_capacity() const { return tasks_->remaining_capacity(); }

 protected:
  /// @cond
  explicit BlockingQueueOf(std::shared_ptr<BlockingQueue> tasks, bool is_ranked = false)
      : tasks_(std::move(tasks)), is_ranked_(is_ranked) {}
  /// @endcond

 private:
  Task dress(T&& element) const {
    if (is_ranked_) return detail::RankedElement<T>(std::move(element));
    return detail::Element<T>{std::move(element)};
  }

  T& element_in(const Task& task) const {
    return is_ranked_ ? detail::TaskAccess::function_in<detail::RankedElement<T>>(task).value
                      : detail::TaskAccess::function_in<detail::Element<T>>(task).value;
  }

  std::optional<T> undress(const Task& task) const {
    return task ? std::optional<T>(std::in_place, std::move(element_in(task))) : std::nullopt;
  }

  std::vector<T> undress(const std::vector<Task>& tasks) const {
    std::vector<T> elements;
    elements.reserve(tasks.size());
    for (const Task& task : tasks) elements.push_back(std::move(element_in(task)));
    return elements;
  }

  template <class Offer>
  bool insert(T& element, Offer offer_task) const {
    T* const place = std::addressof(element);
    Task task = dress(std::move(element));
    const detail::Cleanup give_back_if_refused([&] {
      if (!task) return;
      std::destroy_at(place);  // T need not be assignable
      std::construct_at(place, std::move(element_in(task)));
    });
    return offer_task(task);
  }

  std::shared_ptr<BlockingQueue> tasks_;
  bool is_ranked_;
};

/// First in, first out.
template <class T>
struct LinkedBlockingQueueOf : BlockingQueueOf<T> {
  /// Throws IllegalArgumentException for a capacity below 1.
  explicit LinkedBlockingQueueOf(int capacity = BlockingQueue::kUnbounded)
      : BlockingQueueOf<T>(std::make_shared<LinkedBlockingQueue>(capacity)) {}
};

/// First in, first out, and bounded.
template <class T>
struct ArrayBlockingQueueOf : BlockingQueueOf<T> {
  /// If `fair`, no newcomer overtakes a waiting thread. Throws IllegalArgumentException for a
  /// capacity below 1.
  explicit ArrayBlockingQueueOf(int capacity, bool fair = false)
      : BlockingQueueOf<T>(std::make_shared<ArrayBlockingQueue>(capacity, fair)) {}
};

/// Stores nothing: each element goes from a thread that gives to one that takes.
template <class T>
struct SynchronousQueueOf : BlockingQueueOf<T> {
  /// Serves the thread that came last, or if `fair` the one that came first.
  explicit SynchronousQueueOf(bool fair = false)
      : BlockingQueueOf<T>(std::make_shared<SynchronousQueue>(fair)) {}
};

/// Unbounded, with the least element first, as in Java and unlike std::priority_queue. Equal ones
/// keep their order.
template <class T, class Less = std::less<T>>
struct PriorityBlockingQueueOf : BlockingQueueOf<T> {
  /// `less` is a strict weak order. It runs under the queue's lock, and what it throws comes out of
  /// the call that adds.
  explicit PriorityBlockingQueueOf(Less less = Less())
      : BlockingQueueOf<T>(
            std::make_shared<PriorityBlockingQueue>([less](const Label& a, const Label& b) {
              // NOLINTNEXTLINE(performance-no-int-to-ptr): see RankedElement.
              return less(*reinterpret_cast<const T*>(a.id), *reinterpret_cast<const T*>(b.id));
            }),
            /*is_ranked=*/true) {}
};

}  // namespace juc
