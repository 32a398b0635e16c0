// The library's scoped lock. Clang's analysis cannot see what libstdc++'s lock_guard holds.
#pragma once

#include <mutex>

#include "juc/detail/lock_annotations.hpp"

namespace juc::detail {

template <class Lockable>
class JUC_SCOPED_LOCKABLE MutexLock {
 public:
  explicit MutexLock(Lockable& mutex) JUC_ACQUIRES(mutex) : mutex_(mutex) { mutex_.lock(); }
  MutexLock(Lockable& mutex, std::adopt_lock_t) JUC_REQUIRES(mutex) : mutex_(mutex) {}
  MutexLock(const MutexLock&) = delete;
  MutexLock& operator=(const MutexLock&) = delete;
  ~MutexLock() JUC_RELEASES() { mutex_.unlock(); }

 private:
  Lockable& mutex_;
};

}  // namespace juc::detail
