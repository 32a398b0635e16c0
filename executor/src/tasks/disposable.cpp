#include "juc/detail/disposable.hpp"

namespace juc::detail {

constinit thread_local Disposable::Disposals Disposable::disposals_{};

void Disposable::delete_deferred() noexcept {
  while (disposals_.deferred != nullptr)
    delete std::exchange(disposals_.deferred, disposals_.deferred->next_deferred_);
}

}  // namespace juc::detail
