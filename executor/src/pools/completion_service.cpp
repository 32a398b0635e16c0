#include "juc/completion_service.hpp"

#include "juc/synchronizers.hpp"
#include "os/assert.hpp"
#include "os/mutex_lock.hpp"

namespace juc::detail {
namespace {

// What the executor gets. It delivers the user's future when the executor is through with it,
// however that comes about.
template <class To>
class DeliveringFuture final : public FutureState {
 public:
  static void submit(const FutureRef& state, To& deliveries, Executor& executor) {
    executor.execute(FutureRunner{FutureRef::adopt(new DeliveringFuture(state, deliveries))});
  }

  const FutureRef users_future;
  Ref<DeliveringFuture> next;  // in a list of finished ones

 private:
  DeliveringFuture(const FutureRef& state, To& deliveries)
      : FutureState(state->label()),
        users_future(state.copy_before_sharing()),
        deliveries_(deliveries) {}

  void call_body() override { users_future->run(); }
  void drop_body() noexcept override {}
  FutureState* wrapped() const override { return users_future.get(); }

  void done() override {
    const Ref<To> deliveries = std::move(deliveries_);  // or the two would own each other
    if constexpr (std::is_same_v<To, DeliveriesToQueue>) {
      deliveries->add(users_future);
    } else {
      deliveries->add(*this);
    }
  }

  Ref<To> deliveries_;
};

class DeliveriesToList final : public Deliveries {
 public:
  using Node = DeliveringFuture<DeliveriesToList>;

  void submit(const FutureRef& state, Executor& executor) override {
    Node::submit(state, *this, executor);
  }

  void add(Node& node) {
    {
      const MutexLock lock(mutex_);
      (first_ ? last_->next : first_) = Ref<Node>(node);
      last_ = &node;
    }
    count_.release();
  }

  FutureRef poll(std::optional<Duration> timeout) override {
    if (!(timeout ? count_.try_acquire(*timeout) : count_.try_acquire())) return {};
    Ref<Node> node;
    {
      const MutexLock lock(mutex_);
      JUC_ASSERT(first_);  // a permit is released only after its future is added
      node = std::move(first_);
      first_ = std::move(node->next);
    }
    return node->users_future;
  }

 private:
  Mutex mutex_;
  Ref<Node> first_ JUC_GUARDED_BY(mutex_);
  Node* last_ JUC_GUARDED_BY(mutex_) = nullptr;
  Semaphore count_{0};
};

}  // namespace

Ref<Deliveries> make_deliveries() { return Ref<Deliveries>::adopt(new DeliveriesToList); }

void DeliveriesToQueue::submit(const FutureRef& state, Executor& executor) {
  DeliveringFuture<DeliveriesToQueue>::submit(state, *this, executor);
}

}  // namespace juc::detail
