// A task that runs in the place of another, and keeps its identity.
#pragma once

#include "juc/task.hpp"

namespace juc::detail {

// Replaces `task` with what `decorator` makes of it, unless the same `owner` has done so already: a
// task that was refused may be offered again.
void decorate_once(Task& task, const TaskDecorator& decorator, const void* owner);

}  // namespace juc::detail
