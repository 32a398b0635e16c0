// Whether this process has settled, judged from outside any pool.
//
// It has when every other thread sleeps in the kernel, and a second look finds that none of them
// has run in between. The kernel marks a thread runnable as it is woken, so a wake-up on its way
// shows. One look would not do: a thread read late may just have woken one that was read early.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>

namespace poolprobe::runner {

// The name of a thread that is not at rest, or none. `ignored` and the caller do not count.
std::optional<std::string> find_restless_thread(pid_t ignored = 0);

constexpr std::chrono::seconds kLongestSettling{5};

// Returns once the process has settled. Throws std::runtime_error after kLongestSettling.
void settle(pid_t ignored = 0);

}  // namespace poolprobe::runner
