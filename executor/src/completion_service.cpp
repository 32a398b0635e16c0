#include "juc/completion_service.hpp"

#include "hand_off_queue.hpp"
#include "wrapper_future.hpp"

namespace juc::detail {
namespace {

// Delivers the user's future when the pool is through with it, however that comes about.
class DeliveringFuture final : public WrapperFuture {
 public:
  DeliveringFuture(const FutureRef& state, std::shared_ptr<BlockingQueue> finished)
      : WrapperFuture(FutureRunner{state}), finished_(std::move(finished)) {}

 private:
  void done() override {
    Task delivery = FutureRunner{FutureRef(*wrapped())};
    finished_->offer(delivery);
  }

  const std::shared_ptr<BlockingQueue> finished_;
};

std::optional<FutureRef> state_of(const Task& delivery) {
  return delivery ? std::optional(delivery.future()->juc_state()) : std::nullopt;
}

}  // namespace

Completions::Completions(ExecutorService& executor)
    : executor_(executor),
      finished_(std::make_shared<HandOffQueue>(BlockingQueue::kUnbounded, /*fair=*/true)) {}

void Completions::submit(const FutureRef& state) {
  executor_.execute(FutureRunner{FutureRef::adopt(new DeliveringFuture(state, finished_))});
}

std::optional<FutureRef> Completions::poll() { return state_of(finished_->poll()); }

std::optional<FutureRef> Completions::poll_for(Duration timeout) {
  return state_of(finished_->poll_for(timeout));
}

}  // namespace juc::detail
