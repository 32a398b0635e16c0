// A user's function that one thread may replace, or destroy with its pool, while it is being
// called.
#pragma once

#include <memory>
#include <utility>

#include "juc/detail/mutex.hpp"
#include "juc/identity.hpp"
#include "juc/rejection_policies.hpp"
#include "os/mutex_lock.hpp"

namespace juc::detail {

template <class Function>
class Replaceable {
 public:
  explicit Replaceable(Function function) { set(std::move(function)); }

  std::shared_ptr<const Function> get() const {
    // Most pools have a ready-made policy, and so never lock or count here.
    if (const Function* copy = static_copy_.load()) return {std::shared_ptr<void>(), copy};
    const MutexLock lock(mutex_);
    return function_;
  }

  template <class Policy>
  [[gnu::noinline]] bool holds() const noexcept {
    return static_copy_.load() == &static_copy<Policy>();
  }

  void set(Function function) {
    require_not_empty(function);
    const Function* copy = static_copy_of(function);
    auto replacement = std::make_shared<const Function>(std::move(function));
    const MutexLock lock(mutex_);
    function_.swap(replacement);  // the old one dies after the unlock
    static_copy_.store(copy);
  }

 private:
  // For a ready-made policy, which has no state: an equal function that is never destroyed.
  static const Function* static_copy_of(const Function& function) {
    if constexpr (std::is_same_v<Function, RejectedExecutionHandler>) {
      return static_copy_among<AbortPolicy, CallerRunsPolicy, DiscardPolicy, DiscardOldestPolicy>(
          function);
    }
    return nullptr;
  }

  template <class Policy>
  static const Function& static_copy() {
    static const union NeverDestroyed {
      Function function = Policy();
      NeverDestroyed() {}
      ~NeverDestroyed() {}
    } copy;
    return copy.function;
  }

  template <class Policy, class... Others>
  static const Function* static_copy_among(const Function& function) {
    if (function.template target<Policy>() != nullptr) return &static_copy<Policy>();
    if constexpr (sizeof...(Others) > 0) return static_copy_among<Others...>(function);
    return nullptr;
  }

  Atomic<const Function*> static_copy_{nullptr};
  mutable Mutex mutex_;
  std::shared_ptr<const Function> function_ JUC_GUARDED_BY(mutex_);
};

}  // namespace juc::detail
