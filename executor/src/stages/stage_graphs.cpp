#include "juc/detail/stage_graphs.hpp"

#include <vector>

#include "juc/detail/typed_step.hpp"

namespace juc::detail {
namespace {

// Passes on the outcome of whichever source comes first.
constexpr Rules kFirstOf{.sources = Rules::kAny, .trigger = Rules::kNoFunction};

template <std::size_t kSources>
struct FirstOfFew final : StepOf<kSources> {
  FirstOfFew() : StepOf<kSources>(kFirstOf) {}
};

struct FirstOfMany final : Step {
  explicit FirstOfMany(std::vector<Input> inputs)
      : Step(kFirstOf, inputs), own_inputs(std::move(inputs)) {}

  std::vector<Input> own_inputs;
};

// Has its source's very outcome, so that a cancellation stays one.
class Twin final : public StepOf<1> {
 public:
  Twin() : StepOf({.trigger = Rules::kAlways}) {}

 private:
  void call(Call& call) override {
    const std::exception_ptr& failure = call.first.failure();
    call.outcome = failure ? Outcome{.failure = failure} : call.first.passed_on();
  }
};

// The one stage that a future completes. Users get twins of it, which they may complete themselves.
class FutureListener final : public Listener {
 public:
  explicit FutureListener(void* (*value_of)(FutureState&)) : value_of_(value_of) {}

  Stage& stage() const { return *stage_; }

  void future_is_done(FutureState& future) override {
    if (future.status() == FutureState::kCancelled) {
      stage_->cancel();
    } else if (future.status() == FutureState::kFailed) {
      stage_->complete({.failure = wrapped(future.failure())});
    } else {
      stage_->owner_of_value = FutureRef(future);
      stage_->complete({.value = value_of_(future)});
    }
  }

 private:
  struct FutureStage final : Stage {
    FutureRef owner_of_value;
  };

  void* (*const value_of_)(FutureState&);
  const Ref<FutureStage> stage_ = Ref<FutureStage>::adopt(new FutureStage);
};

}  // namespace

StageRef stage_with(Outcome outcome) {
  if (outcome.holder) return std::move(outcome.holder);
  auto stage = StageRef::adopt(new Stage);
  stage->finish_before_sharing(std::move(outcome));
  return stage;
}

// A balanced tree of pairs, as Java's is: that decides whose turn it is when the last source ends.
StageRef after_all(std::span<Stage* const> sources) {
  if (sources.empty()) return stage_with(outcome_with<void>());
  const std::size_t middle = (sources.size() + 1) / 2;
  const auto subtree = [](std::span<Stage* const> half) {
    return half.size() > 1 ? after_all(half) : StageRef();
  };
  const StageRef left = subtree(sources.first(middle));
  const StageRef right = subtree(sources.subspan(middle));
  DoNothing nothing;
  return add_step<kAfterBoth, void, With<>>(nothing, nullptr, left ? *left : *sources.front(),
                                            right ? *right : *sources.back());
}

StageRef after_any(std::span<Stage* const> sources) {
  if (sources.empty()) return StageRef::adopt(new Stage);
  auto step =
      Ref<Step>::adopt(sources.size() == 1   ? static_cast<Step*>(new FirstOfFew<1>)
                       : sources.size() == 2 ? static_cast<Step*>(new FirstOfFew<2>)
                                             : new FirstOfMany(std::vector<Input>(sources.size())));
  step->start(sources, nullptr);
  return step;
}

void complete_after(Stage& stage, Outcome outcome, Duration delay,
                    ScheduledExecutorService& scheduler) {
  if (stage.is_done()) return;
  const AnyFuture timer = scheduler.schedule(
      [late = StageRef(stage), outcome = std::move(outcome)]() mutable {
        if (outcome.holder || outcome.value != nullptr) {
          late->complete(std::move(outcome));
        } else if (!late->is_done()) {
          late->complete({.failure = std::make_exception_ptr(TimeoutException())});
        }
      },
      delay);
  auto cancel_timer = [timer] { timer.cancel(/*may_interrupt_if_running=*/false); };
  add_step<kHandling, void, With<>>(cancel_timer, nullptr, stage);
}

StageRef stage_following(FutureState& future, void* (*value_of)(FutureState&)) {
  const auto own = Ref<FutureListener>::adopt(new FutureListener(value_of));
  const Ref<Listener> first = future.listen(Ref<Listener>(*own));
  if (!first) own->future_is_done(future);
  auto twin = Ref<Step>::adopt(new Twin);
  twin->start(std::array{&(first ? static_cast<FutureListener&>(*first) : *own).stage()}, nullptr);
  return twin;
}

}  // namespace juc::detail
