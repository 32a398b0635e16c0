#include "harness/system/cleanup.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <set>
#include <system_error>

#include "harness/system/limits.hpp"

namespace poolprobe {
namespace {

struct Leftovers {
  std::mutex mutex;
  std::set<pid_t> groups;
  std::set<std::filesystem::path> folders;
};

Leftovers& leftovers() {
  static Leftovers instance;
  return instance;
}

// Only for a recorded child that has not been reaped, whose number no other process can have.
void kill_group(pid_t leader) {
  kill(-leader, SIGKILL);
  kill(leader, SIGKILL);  // it may have moved to another group
}

int reap(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

void remove_quietly(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

}  // namespace

SignalWatcher::SignalWatcher() {
  std::signal(SIGCHLD, SIG_DFL);  // if inherited as ignored, exit statuses would be lost
  sigset_t fatal;
  sigemptyset(&fatal);
  for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGPIPE}) sigaddset(&fatal, signal);
  const bool under_nohup = std::signal(SIGHUP, SIG_IGN) == SIG_IGN;
  if (!under_nohup) {
    std::signal(SIGHUP, SIG_DFL);
    sigaddset(&fatal, SIGHUP);
  }
  // A write raises SIGPIPE on the writing thread alone, where it stays blocked.
  pthread_sigmask(SIG_BLOCK, &fatal, nullptr);
  try {
    thread_ = std::jthread([fatal](const std::stop_token& stop) {
      int signal = 0;
      sigwait(&fatal, &signal);
      if (!stop.stop_requested()) die_of(signal);
    });
  } catch (const std::system_error& error) {
    throw_system_error("cannot start a thread", error.code().value());
  }
}

SignalWatcher::~SignalWatcher() {
  thread_.request_stop();
  pthread_kill(thread_.native_handle(), SIGPIPE);
}

void die_of(int signal) {
  // Held to the end, so that no thread starts another child or reports a killed one as a crash.
  const std::scoped_lock lock(leftovers().mutex);
  for (const pid_t leader : leftovers().groups) kill_group(leader);
  for (const pid_t leader : leftovers().groups) reap(leader);
  for (const auto& folder : leftovers().folders) remove_quietly(folder);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  std::signal(signal, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  raise(signal);
  _exit(128 + signal);  // process 1 of a container survives its own signal
}

void uninterrupted(const std::function<void()>& action) {
  const std::scoped_lock lock(leftovers().mutex);
  action();
}

pid_t start_group(const std::function<pid_t()>& launch) {
  const std::scoped_lock lock(leftovers().mutex);
  const pid_t leader = launch();
  // To kill and waitpid, 0 and 1 and their negatives stand for whole sets of other processes.
  if (leader <= 1) throw std::logic_error(std::to_string(leader) + " is not a child's process id");
  leftovers().groups.insert(leader);
  return leader;
}

int end_group(pid_t leader) {
  // The kill comes first: once the leader is reaped, its number may belong to a stranger.
  uninterrupted([leader] {
    if (leftovers().groups.erase(leader) == 0) {
      throw std::logic_error(std::to_string(leader) + " is not a child of this process");
    }
    kill_group(leader);
  });
  return reap(leader);
}

ScratchFolder::ScratchFolder(const std::filesystem::path& parent) {
  std::string name = std::filesystem::absolute(parent / "poolprobe-XXXXXX");
  uninterrupted([&] {
    if (mkdtemp(name.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(),
                              "cannot make a folder in " + parent.string());
    }
    path_ = name;
    leftovers().folders.insert(path_);
  });
}

ScratchFolder::~ScratchFolder() {
  uninterrupted([this] {
    remove_quietly(path_);
    leftovers().folders.erase(path_);
  });
}

}  // namespace poolprobe
