// An adapter that passes each of its calls on to a subject's handler.
#pragma once

#include "c/poolprobe.h"
#include "runner/adapter.hpp"

namespace poolprobe::foreign {

runner::PoolMaker pools_behind(poolprobe_handler handler, void* data);

}  // namespace poolprobe::foreign
