// The library's scope guard.
#pragma once

#include <utility>

namespace juc::detail {

// Calls its action however the scope ends, pthread_exit included, unless it was dismissed. The
// action must not throw.
template <class Action>
class [[nodiscard]] Cleanup {
 public:
  Cleanup(Action action) : action_(std::move(action)) {}
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;

  ~Cleanup() {
    if (is_armed_) action_();
  }

  void dismiss() { is_armed_ = false; }

 private:
  Action action_;
  bool is_armed_ = true;
};

}  // namespace juc::detail
