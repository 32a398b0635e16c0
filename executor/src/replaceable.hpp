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
  explicit Replaceable(Function function) : original_(std::move(function)) {
    require_not_empty(original_);
  }

  // The original lives as long as this object, so most pools never lock or count here.
  std::shared_ptr<const Function> get() const {
    if (!is_replaced_.load(std::memory_order_relaxed)) return {std::shared_ptr<void>(), &original_};
    const std::lock_guard lock(mutex_);
    return replacement_;
  }

  void set(Function function) {
    require_not_empty(function);
    auto replacement = std::make_shared<const Function>(std::move(function));
    const std::lock_guard lock(mutex_);
    replacement_.swap(replacement);  // the old one dies after the unlock
    is_replaced_.store(true, std::memory_order_relaxed);
  }

 private:
  const Function original_;
  Atomic<bool> is_replaced_{false};
  mutable Mutex mutex_;
  std::shared_ptr<const Function> replacement_;
};

}  // namespace juc::detail
