// The Java runner on a real JDK.
#pragma once

#include <filesystem>

#include "harness/system/launch.hpp"

namespace poolprobe {

inline constexpr int kReferenceJava = 17;

// A JDK 17 on this machine, or an empty path.
std::filesystem::path find_reference_jdk();

// The `java_home` for a command that needs no reference: if the user named none and there is no JDK
// 17, a later JDK, which is said on stderr.
std::filesystem::path jdk_to_run(const std::filesystem::path& java_home);

// `java_home` or, if that is empty, a JDK 17 found on this machine. Throws SetupError.
std::filesystem::path jdk_home(const std::filesystem::path& java_home);

// The command for a CommandSubject or a ServerSubject, on that JDK. Compiles the runner into the
// user's cache folder when it is not there yet. Throws SetupError.
Command java_runner(const std::filesystem::path& java_home);

// The same for a user's pool: a class on `classpath`, or a source file, which this compiles.
Command java_runner(const std::filesystem::path& java_home, const std::string& subject,
                    const std::string& classpath);

// The program that plays a load in real time, compiled in the same way.
Command java_load_player(const std::filesystem::path& java_home);

}  // namespace poolprobe
