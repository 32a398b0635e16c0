#include "runner/settling.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <thread>
#include <vector>

namespace poolprobe::runner {
namespace {

// The text of /proc/self/task/TID/status; empty if the thread has gone.
class ThreadStatus {
 public:
  ThreadStatus(int task_folder, const std::string& tid) {
    const int file = openat(task_folder, (tid + "/status").c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    const ssize_t length = read(file, buffer_.data(), buffer_.size());
    close(file);
    if (length > 0) text_ = {buffer_.data(), static_cast<std::size_t>(length)};
  }

  // `key` includes the newline before it and the tab after it.
  std::string value(std::string_view key) const {
    const std::size_t found = text_.find(key);
    if (found == std::string_view::npos) return {};
    const std::string_view rest = text_.substr(found + key.size());
    return std::string(rest.substr(0, rest.find('\n')));
  }

 private:
  std::array<char, 16384> buffer_;
  std::string_view text_;
};

struct Look {
  std::optional<std::string> restless;
  std::vector<std::string> switch_counts;
};

Look look_at_threads(pid_t ignored) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir("/proc/self/task"), closedir);
  if (!folder) throw std::system_error(errno, std::generic_category(), "/proc/self/task");
  Look look;
  const pid_t self = gettid();
  std::size_t listed = 0;
  std::string counted;
  while (const dirent* entry = readdir(folder.get())) {
    if (entry->d_name[0] == '.') continue;
    ++listed;
    const std::string tid = entry->d_name;
    if (std::stoi(tid) == self || std::stoi(tid) == ignored) continue;
    const ThreadStatus status(dirfd(folder.get()), tid);
    if (!status.value("\nState:\t").starts_with('S')) return {.restless = status.value("Name:\t")};
    look.switch_counts.push_back(tid + ' ' + status.value("\nvoluntary_ctxt_switches:\t") + ' ' +
                                 status.value("\nnonvoluntary_ctxt_switches:\t"));
    counted = status.value("\nThreads:\t");
  }
  // A listing can skip threads when one of them ends in the middle of it.
  if (counted.empty()) {
    counted = ThreadStatus(dirfd(folder.get()), std::to_string(self)).value("\nThreads:\t");
  }
  if (counted != std::to_string(listed)) look.restless = "";
  return look;
}

}  // namespace

std::optional<std::string> find_restless_thread(pid_t ignored) {
  const Look first = look_at_threads(ignored);
  if (first.restless) return first.restless;
  const Look second = look_at_threads(ignored);
  if (second.restless || second.switch_counts == first.switch_counts) return second.restless;
  return "";
}

void settle(pid_t ignored) {
  using std::chrono::steady_clock;
  const auto give_up_at = steady_clock::now() + kLongestSettling;
  std::chrono::microseconds pause{1};
  while (const auto restless = find_restless_thread(ignored)) {
    if (steady_clock::now() > give_up_at) {
      throw std::runtime_error("the scenario never settles: " +
                               (restless->empty() ? "a thread" : "thread " + *restless) +
                               " is still running after " +
                               std::to_string(kLongestSettling.count()) + " s");
    }
    // A sleep and not a yield: on a busy machine, yielding costs a whole time slice.
    std::this_thread::sleep_for(pause);
    pause = std::min(pause * 2, std::chrono::microseconds(500));
  }
}

}  // namespace poolprobe::runner
