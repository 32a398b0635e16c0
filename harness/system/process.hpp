// A child with a time limit and an output cap, which takes its descendants with it when it ends.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "harness/system/launch.hpp"

namespace poolprobe {

using Seconds = std::chrono::duration<double>;

inline constexpr std::size_t kOutputCapMiB = 16;  // for each of stdout and stderr

struct Output {
  std::string out;
  std::string err;
  std::string failure;           // such as "was killed by SIGSEGV"; empty if all went well
  std::optional<int> exit_code;  // if it exited by itself
  int signal = 0;                // that ended it, or the program that it ran as a shell
  bool timed_out = false;
};

class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  void reset(int number = -1);
  int get() const { return number_; }

 private:
  int number_ = -1;
};

// For one thread at a time. After a failure, or finish(), it may only be destroyed.
class Process {
 public:
  explicit Process(const Command& command);
  ~Process();

  // Closes its stdin and waits for it to exit.
  Output finish(Seconds limit);

  // Sends it `line` and waits for one line in return.
  Output exchange(const std::string& line, Seconds limit);

  pid_t id() const { return leader_; }

 private:
  Output pump(std::string_view unsent, bool until_line, Seconds limit);
  int end();

  Descriptor in_, out_, err_;
  Descriptor exited_;  // readable once the leader has exited
  pid_t leader_ = 0;   // 0 once reaped
};

inline Output run_process(const Command& command, Seconds limit) {
  return Process(command).finish(limit);
}

}  // namespace poolprobe
