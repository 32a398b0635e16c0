// The things that run scenarios. Each may be used from many threads at once.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "harness/subjects/answer.hpp"
#include "harness/subjects/options.hpp"
#include "harness/system/cleanup.hpp"

namespace poolprobe {

inline constexpr int kMostVoidRuns = 10;

struct RunOptions {
  Seconds time_limit{kDefaultTimeoutSeconds};
  bool trace = false;
  std::optional<std::uint32_t> jitter;  // a seed for random pauses
};

// Repeats a void run, and nothing else; the last of kMostVoidRuns is the answer. Throws a Shortage
// if the subject was refused a thread.
Answer until_not_void(const std::function<Answer()>& run);

class Subject {
 public:
  virtual ~Subject() = default;

  // Repeats void runs. Throws SetupError if the subject cannot be started at all.
  Answer run(const Scenario& scenario, const RunOptions& options);

 private:
  // `request` is the plain scenario with its options, on one line.
  virtual Answer run_once(const std::string& request, Seconds time_limit) = 0;
};

// Runs `command FILE`: a fresh process for each scenario.
class CommandSubject final : public Subject {
 public:
  explicit CommandSubject(Command command) : command_(std::move(command)) {}

 private:
  Answer run_once(const std::string& request, Seconds time_limit) override;

  const Command command_;
  const ScratchFolder folder_;
  std::atomic<std::size_t> files_made_ = 0;
};

// Keeps `command --serve` processes warm: as many as there are callers at one time. A server that
// breaks or retires is replaced.
class ServerSubject final : public Subject {
 public:
  explicit ServerSubject(Command command);

  // A server's answer to a trivial scenario, which for a JDK names the runtime.
  Answer greet();

 private:
  Answer run_once(const std::string& request, Seconds time_limit) override;
  std::unique_ptr<Process> take_idle();
  std::unique_ptr<Process> take_or_start();

  Command command_;
  std::mutex start_mutex_;  // one start at a time: many JVMs starting would void the runs of others
  std::mutex idle_mutex_;
  std::deque<std::unique_ptr<Process>> idle_;
};

// The probe on the library juc.
Command builtin_probe();

// A user's `--subject`: shell text, to which further words are passed as arguments.
Command shell_command(const std::string& text);

// Whichever of those two, or the Java runner, the options name.
Command command_of(const SubjectOptions& options);

// That command, kept running if it can be.
std::unique_ptr<Subject> subject_of(const SubjectOptions& options);

// The part of a command line that picks the same subject.
std::string arguments_for(const SubjectOptions& options);

}  // namespace poolprobe
