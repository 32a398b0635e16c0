// Questions about a scenario's steps.
#pragma once

#include <functional>

#include "model/scenario.hpp"

namespace poolprobe {

// Visits the steps of main, tasks and hooks, with those nested in them.
void for_each_step(const Scenario& scenario, const std::function<void(const Json&)>& visit);

// Whether it probably spends most of its run asleep. A wrong guess costs only time.
bool is_timed(const Scenario& scenario);

}  // namespace poolprobe
