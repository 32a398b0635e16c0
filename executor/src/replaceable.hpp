// A user's function that one thread may replace while others are calling it.
#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include "juc/detail/mutex.hpp"
#include "juc/identity.hpp"

namespace juc::detail {

template <class Function>
class Replaceable {
 public:
  explicit Replaceable(Function function) { set(std::move(function)); }

  std::shared_ptr<const Function> get() const {
    const std::lock_guard lock(mutex_);
    return current_;
  }

  void set(Function function) {
    require_not_empty(function);
    auto replacement = std::make_shared<const Function>(std::move(function));
    const std::lock_guard lock(mutex_);
    current_.swap(replacement);  // the old one dies after the unlock
  }

 private:
  mutable Mutex mutex_;
  std::shared_ptr<const Function> current_;
};

}  // namespace juc::detail
