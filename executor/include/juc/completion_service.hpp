// Java's ExecutorCompletionService: hands futures back in the order that they finish.
//
// Safe from any thread. The executor must outlive calls to submit; tasks may outlive the service.
// What a task did happens before the call that hands back its future, unless that was cancelled.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "juc/blocking_queue.hpp"
#include "juc/executor_service.hpp"

namespace juc {

namespace detail {

class Deliveries;

class Completions {
 public:
  explicit Completions(Executor& executor);

  void submit(const FutureRef& state);
  std::optional<FutureRef> poll();
  std::optional<FutureRef> poll_for(Duration timeout);

 private:
  Executor& executor_;
  std::shared_ptr<Deliveries> finished_;
};

}  // namespace detail

template <class T>
class ExecutorCompletionService {
 public:
  explicit ExecutorCompletionService(Executor& executor) : completions_(executor) {}

  // Throws IllegalArgumentException for an empty function, and whatever the executor's `execute`
  // throws. A future that you cancel is handed back only when the executor reaches its task.
  template <class F>
  Future<T> submit(F&& function) {
    auto state = detail::make_state<T>(std::forward<F>(function));
    completions_.submit(state);
    return Future<T>(std::move(state));
  }

  // Takes the next finished future, if there is one. Never waits.
  std::optional<Future<T>> poll() { return std::optional<Future<T>>(completions_.poll()); }

  // These two wait for one, and throw InterruptedException. The first is empty on timeout.
  std::optional<Future<T>> poll_for(Duration timeout) {
    return std::optional<Future<T>>(completions_.poll_for(timeout));
  }
  Future<T> take() { return *poll_for(Duration::forever()); }

 private:
  detail::Completions completions_;
};

}  // namespace juc
