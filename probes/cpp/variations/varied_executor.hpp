// The variations that a subclass of juc's pool, or a queue of one's own, can make.
#pragma once

#include "juc/juc.hpp"
#include "variations/variations.hpp"

namespace poolprobe::variations {

std::unique_ptr<juc::ThreadPoolExecutor> make_varied_executor(const Chosen& chosen,
                                                              juc::PoolOptions options);

}  // namespace poolprobe::variations
