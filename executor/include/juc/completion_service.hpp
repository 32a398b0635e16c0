/// @file
/// Java's ExecutorCompletionService.
#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "juc/executor_service.hpp"
#include "juc/typed_queues.hpp"

namespace juc {

namespace detail {

// Where finished futures go.
class Deliveries : public Counted {
 public:
  // What gives a future to the executor, and later to this.
  virtual void submit(const FutureRef& state, Executor& executor) = 0;
  // Null if there is none. Without a timeout it never waits.
  virtual FutureRef poll(std::optional<Duration> timeout) = 0;
};

// Unbounded, and needs no memory to take a future.
Ref<Deliveries> make_deliveries();

class DeliveriesToQueue : public Deliveries {
 public:
  void submit(const FutureRef& state, Executor& executor) final;
  virtual void add(FutureRef state) = 0;
};

}  // namespace detail

/// Hands futures back in the order that they finish.
///
/// Safe from any thread. The executor must outlive calls to submit; tasks may outlive the service.
/// What a task did happens before the call that hands back its future, unless that was cancelled.
template <class T>
class ExecutorCompletionService {
 public:
  /// With an unbounded queue of its own.
  explicit ExecutorCompletionService(Executor& executor)
      : executor_(executor), finished_(detail::make_deliveries()) {}

  /// With your queue, which it shares, so that several services or threads may use the one. As in
  /// Java, a future that finds the queue full is not handed back, and an IllegalStateException ends
  /// the worker.
  ExecutorCompletionService(Executor& executor, BlockingQueueOf<Future<T>> queue)
      : executor_(executor),
        finished_(detail::Ref<detail::Deliveries>::adopt(new ToQueue(std::move(queue)))) {}

  /// Gives the function to the executor, and returns its future. Throws IllegalArgumentException
  /// for an empty function, and whatever the executor's `execute` throws. A future that you cancel
  /// is handed back only when the executor reaches its task.
  template <class F>
  Future<T> submit(F&& function) {
    auto state = detail::make_state<T>(std::forward<F>(function));
    finished_->submit(state, executor_);
    return Future<T>(std::move(state));
  }

  /// Takes the next finished future, if there is one. Never waits.
  std::optional<Future<T>> poll() { return handle_to(finished_->poll(std::nullopt)); }
  /// Waits up to `timeout` for a finished future, and takes it. Throws InterruptedException.
  std::optional<Future<T>> poll_for(Duration timeout) {
    return handle_to(finished_->poll(timeout));
  }
  /// Waits for a finished future, and takes it. Throws InterruptedException.
  Future<T> take() { return Future<T>(finished_->poll(Duration::forever())); }

 private:
  struct ToQueue final : detail::DeliveriesToQueue {
    explicit ToQueue(BlockingQueueOf<Future<T>> users) : queue(std::move(users)) {}

    void add(detail::FutureRef state) override { queue.add(Future<T>(std::move(state))); }

    detail::FutureRef poll(std::optional<Duration> timeout) override {
      const std::optional<Future<T>> future = timeout ? queue.poll_for(*timeout) : queue.poll();
      return future ? future->juc_state() : detail::FutureRef();
    }

    const BlockingQueueOf<Future<T>> queue;
  };

  static std::optional<Future<T>> handle_to(detail::FutureRef state) {
    return state ? std::optional(Future<T>(std::move(state))) : std::nullopt;
  }

  Executor& executor_;
  detail::Ref<detail::Deliveries> finished_;
};

}  // namespace juc
