// How a thread or a coroutine waits for a stage: each is a step, and so is woken in its turn.
#include <unordered_set>

#include "juc/detail/awaiting.hpp"
#include "juc/detail/cleanup.hpp"
#include "juc/synchronizers.hpp"
#include "stages/nesting.hpp"
#include "stages/shared_pools.hpp"

namespace juc::detail {
namespace {

class Wakening final : public StepOf<1> {
 public:
  Wakening() : StepOf({.trigger = Rules::kAlways}) {}

  CountDownLatch turn{1};

 private:
  void call(Call& call) override {
    call.outcome.value = &no_value;
    turn.count_down();
  }
};

class Resumption final : public StepOf<1> {
 public:
  Resumption(std::coroutine_handle<> frame, const Stage* frames_stage, StageRef& awaited)
      : StepOf({.trigger = Rules::kAlways}),
        frame_(frame),
        frames_stage_(frames_stage),
        awaited_(awaited) {}

  void forget_frame() { frame_ = nullptr; }

 private:
  // Nothing can complete the stage any more, so nothing could resume the coroutine.
  ~Resumption() override {
    if (frame_ && frames_stage_ != nullptr) frame_.destroy();
  }

  void call(Call& call) override {
    call.outcome.value = &no_value;
    awaited_ = StageRef(call.first);
    const Nesting nesting(frames_stage_, call.serving);
    std::exchange(frame_, nullptr).resume();
  }

  std::coroutine_handle<> frame_;
  const Stage* const frames_stage_;
  StageRef& awaited_;  // in the frame
};

}  // namespace

// That spares a thread. Any other queued task might wait for what this thread is yet to do.
void Stage::run_what_it_waits_for() {
  const Nesting nesting(nullptr, nullptr);
  if (nesting.depth > Nesting::kDeepest) return;
  std::unordered_set<Stage*> seen;  // a compose may have made a cycle
  std::vector<StageRef> visited;
  for (std::vector<StageRef> left{StageRef(*this)}; !left.empty() && status() == kPending;) {
    Stage& next = *visited.emplace_back(std::move(left.back()));
    left.pop_back();
    if (seen.insert(&next).second) next.run_if_queued(left);
  }
}

bool Stage::await(Duration timeout, bool interruptible) {
  if (is_done()) return true;
  ThreadState& self = ThreadState::current();
  if (interruptible) self.throw_if_interrupted();
  if (timeout <= Duration()) return false;
  const Instant deadline = deadline_after(timeout);
  const StageRef keep_alive(*this);
  if (deadline == kNever && is_on_shared_pool()) run_what_it_waits_for();
  if (status() != kPending) return true;

  const auto wakening = Ref<Wakening>::adopt(new Wakening);
  if (wakening->start_if_pending(*this)) {
    const Cleanup leave_the_list([&] { wakening->complete({.value = &no_value}); });
    const SpareWorker while_this_one_waits;
    try {
      interruptible ? void(wakening->turn.await(time_until(deadline)))
                    : wakening->turn.await_uninterruptibly();
    } catch (const InterruptedException&) {
      // As in Java, an untimed wait prefers an outcome that it has not yet been told of.
      if (deadline != kNever || !is_done()) throw;
      self.interrupt();
    }
  }
  if (!is_done()) return false;
  serve();
  return true;
}

void Stage::get_slowly(Duration timeout) {
  if (!await(timeout, /*interruptible=*/true)) throw TimeoutException();
  if (!failure()) return;
  if (exception_cast<CancellationException>(failure()) != nullptr)
    std::rethrow_exception(failure());
  const auto* wrapper = exception_cast<CompletionException>(failure());
  const bool has_cause = wrapper != nullptr && wrapper->get_cause();
  throw ExecutionException(has_cause ? wrapper->get_cause() : failure());
}

void Stage::join_slowly() {
  await(Duration::forever(), /*interruptible=*/false);
  if (!failure()) return;
  const bool is_cancelled = exception_cast<CancellationException>(failure()) != nullptr;
  std::rethrow_exception(is_cancelled ? failure() : wrapped(failure()));
}

bool Awaiting::suspend(std::coroutine_handle<> frame, const Stage* frames_stage) {
  // The frame must not own what it waits for, or a graph that never completes would own itself.
  auto resumption = Ref<Resumption>::adopt(new Resumption(frame, frames_stage, awaited_));
  StageRef awaited = std::move(awaited_);
  if (frames_stage == nullptr) resumption_ = resumption.copy_before_sharing();
  // If this succeeds, another thread may already be resuming the coroutine, or destroying it.
  if (resumption->start_if_pending(*awaited)) return true;
  resumption->forget_frame();
  awaited_ = std::move(awaited);
  return false;
}

Awaiting::~Awaiting() {
  // Somebody else's coroutine is being destroyed while it waits, and must not be resumed.
  if (resumption_ && !awaited_) resumption_->complete({.value = &no_value});
}

Stage& Awaiting::require_success() const {
  const std::exception_ptr& failure = awaited_->failure();
  if (!failure) return *awaited_;
  const auto* wrapper = exception_cast<CompletionException>(failure);
  std::rethrow_exception(wrapper != nullptr && wrapper->get_cause() ? wrapper->get_cause()
                                                                    : failure);
}

}  // namespace juc::detail
