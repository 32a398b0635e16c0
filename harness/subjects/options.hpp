// Which subject a command runs.
#pragma once

#include <string>

namespace poolprobe {

inline constexpr double kDefaultTimeoutSeconds = 20;

// An empty string stands for an option that was not given.
struct SubjectOptions {
  std::string command;
  bool serve = false;  // the command has the serve mode
  bool jdk = false;
  std::string java_subject;
  std::string classpath;
  std::string java_home;
  double timeout_seconds = kDefaultTimeoutSeconds;

  bool runs_on_java() const { return jdk || !java_subject.empty(); }
  bool is_builtin() const { return command.empty() && !runs_on_java(); }
};

}  // namespace poolprobe
