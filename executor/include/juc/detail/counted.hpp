// Objects that count their own references: one pointer each, where std::shared_ptr takes two.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "juc/detail/disposable.hpp"

namespace juc::detail {

// Starts with one reference.
class Counted : public Disposable {
 public:
  void retain() { references_.fetch_add(1, std::memory_order_relaxed); }

  // Costs no atomic operation, for an object that no other thread knows yet.
  void retain_before_sharing(std::uint32_t count = 1) {
    references_.store(references_.load(std::memory_order_relaxed) + count,
                      std::memory_order_relaxed);
  }

  // For a holder of an uncounted pointer. False unless there are more references than `others`.
  bool try_retain(std::uint32_t others) {
    std::uint32_t count = references_.load(std::memory_order_relaxed);
    while (count > others && !references_.compare_exchange_weak(count, count + 1)) {
    }
    return count > others;
  }

  bool has_one_reference() const { return references_.load(std::memory_order_acquire) == 1; }

  // The last holder saves an atomic operation, unless somebody may be calling try_retain.
  void release(bool may_race_with_try_retain = false) {
    // Each release pairs with the acquire of the thread that deletes.
    if ((!may_race_with_try_retain && has_one_reference()) ||
        references_.fetch_sub(1, std::memory_order_acq_rel) == 1) {
      dispose();
    }
  }

 private:
  std::atomic<std::uint32_t> references_{1};
};

// A counted reference, or null.
template <class T>
class Ref {
 public:
  Ref() = default;
  explicit Ref(T& object) : object_(&object) { object.retain(); }
  Ref(const Ref& other) noexcept : object_(other.object_) {
    if (object_ != nullptr) object_->retain();
  }
  Ref(Ref&& other) noexcept : object_(other.disown()) {}
  template <class Derived>
  Ref(Ref<Derived>&& other) noexcept : object_(other.disown()) {}

  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }

  ~Ref() {
    if (object_ != nullptr) object_->release();
  }

  // These two pass a reference in and out without counting.
  static Ref adopt(T* object) { return Ref(object, std::in_place); }
  T* disown() { return std::exchange(object_, nullptr); }

  Ref copy_before_sharing() const {
    object_->retain_before_sharing();
    return adopt(object_);
  }

  explicit operator bool() const { return object_ != nullptr; }
  T* get() const { return object_; }
  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }

 private:
  Ref(T* object, std::in_place_t) : object_(object) {}

  T* object_ = nullptr;
};

// What waits for a task to run, and must be told if it never will.
class Abandonable : public Counted {
 public:
  // Cancels it.
  virtual void abandon() = 0;
};

}  // namespace juc::detail
