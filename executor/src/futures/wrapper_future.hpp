// A future around a task that is already made, and that may be a future itself.
//
// Java has these too, and they can be told from the inner future: cancelling one leaves the other
// pending. Only abandon() goes through.
#pragma once

#include <optional>
#include <utility>

#include "juc/task.hpp"
#include "threads/last_resort.hpp"

namespace juc::detail {

class WrapperFuture : public FutureState {
 public:
  explicit WrapperFuture(Task task)
      : FutureState(task.label()), inner_(task.future()), task_(std::move(task)) {}

 protected:
  FutureState* wrapped() const final { return inner_ ? &*inner_->juc_state() : nullptr; }

 private:
  void call_body() final { task_(); }
  void drop_body() noexcept final { task_.reset(); }
  void abandon_body() noexcept final { abandon_future_of(task_); }

  const std::optional<AnyFuture> inner_;
  Task task_;
};

}  // namespace juc::detail
