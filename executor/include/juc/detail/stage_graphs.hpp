// The stages that need no function of the user's.
#pragma once

#include <span>

#include "juc/detail/future_state.hpp"
#include "juc/detail/stage.hpp"
#include "juc/executor_service.hpp"

namespace juc::detail {

StageRef after_all(std::span<Stage* const> sources);
StageRef after_any(std::span<Stage* const> sources);

// Completes `stage` after `delay`: with the value of `outcome`, or if that is empty with a
// TimeoutException.
void complete_after(Stage& stage, Outcome outcome, Duration delay,
                    ScheduledExecutorService& scheduler);

// A stage that follows `future`. `value_of` finds its value, once it has one.
StageRef stage_following(FutureState& future, void* (*value_of)(FutureState&));

}  // namespace juc::detail
