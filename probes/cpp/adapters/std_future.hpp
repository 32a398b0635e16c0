// std::future as a scenario's future, for the pools that have none of their own to wait on.
#pragma once

#include <future>

#include "runner/adapter.hpp"

namespace poolprobe::runner {

class StdFuture final : public Future {
 public:
  explicit StdFuture(std::future<std::string> future) : future_(std::move(future)) {}

  std::optional<std::string> get(Timeout timeout) override {
    const std::shared_future<std::string> own_copy = future_;
    if (timeout &&
        own_copy.wait_for(timeout->as<std::chrono::milliseconds>()) != std::future_status::ready) {
      throw juc::TimeoutException();
    }
    try {
      return own_copy.get();
    } catch (...) {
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
    }
  }

 private:
  const std::shared_future<std::string> future_;
};

}  // namespace poolprobe::runner
