// The one place that starts a child, and the only one that includes Boost.Process.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace poolprobe {

// A program's path, then its arguments.
using Command = std::vector<std::string>;

// Starts the leader of a new process group on these three streams. The caller must reap it.
// Throws SetupError, which may be a Shortage.
pid_t launch(const Command& command, int input, int output, int errors);

}  // namespace poolprobe
