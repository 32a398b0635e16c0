// The Java runner on a real JDK.
#pragma once

#include <filesystem>

#include "harness/system/launch.hpp"

namespace poolprobe {

inline constexpr int kReferenceJava = 17;

// The command for a CommandSubject or a ServerSubject, on the JDK in `java_home`, or on a JDK 17
// found on this machine if that is empty. Compiles the runner into the user's cache folder when it
// is not there yet. Throws SetupError.
Command java_runner(const std::filesystem::path& java_home);

}  // namespace poolprobe
