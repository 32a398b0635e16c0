// What must not outlive the command, even when a signal ends it: children and scratch folders.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <thread>

namespace poolprobe {

// While it lives, SIGINT, SIGTERM, SIGQUIT and SIGHUP lead to die_of, and a write to a closed pipe
// fails with EPIPE. Make it before any other thread starts, and keep it until the program ends.
class SignalWatcher {
 public:
  SignalWatcher();
  ~SignalWatcher();

 private:
  std::jthread thread_;
};

// Kills every child's process group, removes the scratch folders, and ends the program by `signal`.
[[noreturn]] void die_of(int signal);

// Runs `action` so that die_of comes wholly before or after it.
void uninterrupted(const std::function<void()>& action);

// Records the process group whose leader `launch` starts and returns.
pid_t start_group(const std::function<pid_t()>& launch);

// Kills the group, reaps its leader, and returns the leader's wait status. An id that start_group
// did not record is a std::logic_error, and is neither signalled nor waited for.
int end_group(pid_t leader);

// A new private folder, removed with its contents.
class ScratchFolder {
 public:
  explicit ScratchFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace poolprobe
