#include "juc/completion_service.hpp"

#include "os/mutex_lock.hpp"
#include "threads/waiter.hpp"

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
    WakingLock lock(mutex_);
    (first_ ? last_->next : first_) = Ref<Node>(node);
    last_ = &node;
    if (!takers_.empty()) lock.wake_first(takers_);
  }

  FutureRef poll(std::optional<Duration> timeout) override {
    if (timeout) ThreadState::current().throw_if_interrupted();
    for (std::optional<Instant> deadline;;) {
      Ref<Node> node;
      std::optional<Waiter> waiter;
      {
        const MutexLock lock(mutex_);
        node = std::move(first_);
        if (node) {
          first_ = std::move(node->next);
        } else if (timeout > Duration()) {
          takers_.push_back(waiter.emplace());
        }
      }
      if (!waiter) return node ? node->users_future : FutureRef();
      if (!deadline) deadline = deadline_after(*timeout);
      if (!waiter->spin_and_await(waiter->thread.spin(), &takers_, mutex_, *deadline)) return {};
    }
  }

 private:
  Mutex mutex_{Mutex::CheapToUnlock()};
  Ref<Node> first_ JUC_GUARDED_BY(mutex_);
  Node* last_ JUC_GUARDED_BY(mutex_) = nullptr;
  WaitList takers_ JUC_GUARDED_BY(mutex_);
};

}  // namespace

Ref<Deliveries> make_deliveries() { return Ref<Deliveries>::adopt(new DeliveriesToList); }

void DeliveriesToQueue::submit(const FutureRef& state, Executor& executor) {
  DeliveringFuture<DeliveriesToQueue>::submit(state, *this, executor);
}

}  // namespace juc::detail
