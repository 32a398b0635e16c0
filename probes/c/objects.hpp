// The calls that a subject can make on each kind of the runner's objects.
#pragma once

#include "c/handles.hpp"
#include "runner/adapter.hpp"

namespace poolprobe::foreign {

// Puts the rejected object that the subject knows by this number in the pool's queue.
using RequeueByNumber = std::function<bool(std::int64_t rejected, runner::Timeout)>;

Handle lend_context(runner::Context& context, RequeueByNumber requeue);
Handle lend_job(runner::Job job);
Handle lend_factory(runner::ThreadMaker make);
Handle lend_action(std::function<void()> action);

}  // namespace poolprobe::foreign
