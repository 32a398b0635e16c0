// Which subject a command runs.
#pragma once

#include <string>

namespace poolprobe {

inline constexpr double kDefaultTimeoutSeconds = 20;

// An empty string stands for an option that was not given.
struct SubjectOptions {
  std::string command;
  bool jdk = false;
  std::string java_home;
  double timeout_seconds = kDefaultTimeoutSeconds;
};

}  // namespace poolprobe
