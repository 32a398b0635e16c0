#include "juc/detail/mutex.hpp"

#include "platform.hpp"

namespace juc::detail {

void Mutex::lock_contended() {
  for (unsigned round = 0; is_locked() || !try_lock(); ++round) {
    if (!platform::pause_for_lock(round)) platform::wait_for_lock(word_);
  }
}

}  // namespace juc::detail
