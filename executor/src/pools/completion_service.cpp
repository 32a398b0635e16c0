#include "juc/completion_service.hpp"

#include <list>

#include "futures/wrapper_future.hpp"
#include "juc/synchronizers.hpp"
#include "os/assert.hpp"
#include "os/mutex_lock.hpp"

namespace juc::detail {

// Finished futures, in order. Each brings its own node, so a delivery cannot fail for want of
// memory.
class Deliveries {
 public:
  using Node = std::list<FutureRef>;

  void add(Node& node) {
    {
      const MutexLock lock(mutex_);
      finished_.splice(finished_.end(), node);
    }
    count_.release();
  }

  std::optional<FutureRef> poll() { return take_if(count_.try_acquire()); }
  std::optional<FutureRef> poll_for(Duration timeout) {
    return take_if(count_.try_acquire(timeout));
  }

 private:
  std::optional<FutureRef> take_if(bool is_there) {
    if (!is_there) return std::nullopt;
    const MutexLock lock(mutex_);
    JUC_ASSERT(!finished_.empty());  // a permit is released only after its future is added
    FutureRef first = std::move(finished_.front());
    finished_.pop_front();
    return first;
  }

  Mutex mutex_;
  Node finished_ JUC_GUARDED_BY(mutex_);
  Semaphore count_{0};
};

namespace {

// Delivers the user's future when the pool is through with it, however that comes about.
class DeliveringFuture final : public WrapperFuture {
 public:
  DeliveringFuture(const FutureRef& state, std::shared_ptr<Deliveries> finished)
      : WrapperFuture(FutureRunner{state}), finished_(std::move(finished)), node_{state} {}

 private:
  void done() override { finished_->add(node_); }

  const std::shared_ptr<Deliveries> finished_;
  Deliveries::Node node_;
};

}  // namespace

Completions::Completions(Executor& executor)
    : executor_(executor), finished_(std::make_shared<Deliveries>()) {}

void Completions::submit(const FutureRef& state) {
  executor_.execute(FutureRunner{FutureRef::adopt(new DeliveringFuture(state, finished_))});
}

std::optional<FutureRef> Completions::poll() { return finished_->poll(); }

std::optional<FutureRef> Completions::poll_for(Duration timeout) {
  return finished_->poll_for(timeout);
}

}  // namespace juc::detail
