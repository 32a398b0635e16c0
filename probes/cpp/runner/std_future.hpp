// std::future as a scenario's future, for the pools that have none of their own to wait on.
#pragma once

#include <future>
#include <mutex>

#include "runner/adapter.hpp"

namespace poolprobe::runner {

class StdFuture final : public Future {
 public:
  // The pool's own way to cancel the task, if it has one. It returns whether it did.
  using Cancel = std::function<bool(bool interrupt)>;

  explicit StdFuture(std::future<std::string> future, Cancel cancel = nullptr)
      : future_(std::move(future)), cancel_(std::move(cancel)) {}

  bool cancel(bool interrupt) override {
    if (!cancel_) return Future::cancel(interrupt);
    // A cancel that breaks the promise wakes the waiters, who must then find the flag set.
    const std::lock_guard lock(mutex_);
    const bool cancelled = cancel_(interrupt);
    is_cancelled_ = is_cancelled_ || cancelled;
    return cancelled;
  }

  std::optional<std::string> get(Timeout timeout) override {
    throw_if_cancelled();
    const std::shared_future<std::string> own_copy = future_;
    // wait_for adds to the time now, which would overflow.
    const juc::Duration century = std::chrono::years(100);
    if (timeout && own_copy.wait_for(std::min(*timeout, century).as<std::chrono::milliseconds>()) !=
                       std::future_status::ready) {
      throw juc::TimeoutException();
    }
    try {
      return own_copy.get();
    } catch (...) {
      throw_if_cancelled();
      throw juc::ExecutionException(std::current_exception());
    }
  }

  State state() override {
    try {
      get(juc::Duration());
      return State::kDone;
    } catch (const juc::TimeoutException&) {
      return State::kPending;
    } catch (const juc::ExecutionException&) {
      return State::kFailed;
    } catch (const juc::CancellationException&) {
      return State::kCancelled;
    }
  }

 private:
  void throw_if_cancelled() {
    const std::lock_guard lock(mutex_);
    if (is_cancelled_) throw juc::CancellationException();
  }

  const std::shared_future<std::string> future_;
  const Cancel cancel_;
  std::mutex mutex_;
  bool is_cancelled_ = false;
};

}  // namespace poolprobe::runner
