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
    // wait_for adds to the time now, which would overflow.
    const juc::Duration century = std::chrono::years(100);
    if (timeout && own_copy.wait_for(std::min(*timeout, century).as<std::chrono::milliseconds>()) !=
                       std::future_status::ready) {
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
