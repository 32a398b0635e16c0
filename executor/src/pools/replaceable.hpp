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
    if (const Function* immortal = immortal_.load()) return {std::shared_ptr<void>(), immortal};
    const MutexLock lock(mutex_);
    return function_;
  }

  void set(Function function) {
    require_not_empty(function);
    const Function* immortal = immortal_twin_of(function);
    auto replacement = std::make_shared<const Function>(std::move(function));
    const MutexLock lock(mutex_);
    function_.swap(replacement);  // the old one dies after the unlock
    immortal_.store(immortal);
  }

 private:
  static const Function* immortal_twin_of(const Function& function) {
    if constexpr (std::is_same_v<Function, RejectedExecutionHandler>) {
      return twin_among<AbortPolicy, CallerRunsPolicy, DiscardPolicy, DiscardOldestPolicy>(
          function);
    }
    return nullptr;
  }

  template <class Policy, class... Others>
  static const Function* twin_among(const Function& function) {
    static const union Immortal {
      Function function = Policy();
      Immortal() {}
      ~Immortal() {}
    } immortal;
    if (function.template target<Policy>() != nullptr) return &immortal.function;
    if constexpr (sizeof...(Others) > 0) return twin_among<Others...>(function);
    return nullptr;
  }

  Atomic<const Function*> immortal_{nullptr};
  mutable Mutex mutex_;
  std::shared_ptr<const Function> function_ JUC_GUARDED_BY(mutex_);
};

}  // namespace juc::detail
