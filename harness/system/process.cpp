#include "harness/system/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <utility>

#include "harness/system/cleanup.hpp"
#include "harness/system/limits.hpp"

namespace poolprobe {
namespace {

constexpr std::size_t kOutputCap = kOutputCapMiB << 20;

// If poolprobe was started with a standard stream closed, a pipe would take its number, and the
// child would lose that pipe. Opened the wrong way round, the stand-in still fails when used.
// At load, before any thread can have opened a file in its place.
[[gnu::constructor]] void occupy_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

[[noreturn]] void throw_pidfd_error(int error) {
  if (error != ENOSYS && error != EPERM) throw_system_error("cannot watch a child", error);
  throw SetupError(fmt::format(
      "the system call pidfd_open is not available ({}); poolprobe needs Linux 5.3 or later, and "
      "in a container or sandbox a seccomp profile that allows it",
      std::strerror(error)));
}

// Close-on-exec, so that no other child inherits an end and holds the pipe open.
void open_pipe(Descriptor& read_end, Descriptor& write_end) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("cannot open a pipe", errno);
  read_end.reset(ends[0]);
  write_end.reset(ends[1]);
}

// Reads what is there now, up to just past the cap.
void drain(Descriptor& source, std::string& text) {
  std::array<char, 16384> buffer;
  while (source.get() >= 0 && text.size() <= kOutputCap) {
    const ssize_t size = read(source.get(), buffer.data(), buffer.size());
    if (size < 0) return;
    if (size == 0) source.reset();
    text.append(buffer.data(), size);
  }
}

void feed(Descriptor& sink, std::string_view& unsent) {
  const ssize_t size = write(sink.get(), unsent.data(), unsent.size());
  if (size >= 0) {
    unsent.remove_prefix(size);
  } else if (errno == EPIPE) {
    sink.reset();
  }
}

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", signal);
}

int signal_in(int status) {
  if (WIFSIGNALED(status)) return WTERMSIG(status);
  const int code = WEXITSTATUS(status);
  return code > 128 && code < 128 + 32 ? code - 128 : 0;
}

std::string describe_end(const Output& output) {
  if (!output.exit_code) return "was killed by " + signal_name(output.signal);
  return fmt::format(
      "exited with status {}{}", *output.exit_code,
      output.signal != 0 ? ", as a shell does after " + signal_name(output.signal) : "");
}

}  // namespace

void Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

Process::Process(const Command& command) {
  Descriptor its_in, its_out, its_err;
  open_pipe(its_in, in_);
  open_pipe(out_, its_out);
  open_pipe(err_, its_err);
  for (const Descriptor* ours : {&in_, &out_, &err_}) fcntl(ours->get(), F_SETFL, O_NONBLOCK);
  leader_ =
      start_group([&] { return launch(command, its_in.get(), its_out.get(), its_err.get()); });
  exited_.reset(static_cast<int>(syscall(SYS_pidfd_open, leader_, 0)));
  if (exited_.get() < 0) {
    const int cause = errno;
    end();
    throw_pidfd_error(cause);
  }
}

Process::~Process() {
  if (leader_ != 0) end();
}

int Process::end() { return end_group(std::exchange(leader_, 0)); }

Output Process::finish(Seconds limit) {
  in_.reset();
  return pump("", false, limit);
}

Output Process::exchange(const std::string& line, Seconds limit) {
  return pump(line + "\n", true, limit);
}

Output Process::pump(std::string_view unsent, bool until_line, Seconds limit) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + limit;
  Output output;
  while (output.failure.empty()) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    // poll skips a negative descriptor.
    std::array<pollfd, 4> watched{{{exited_.get(), POLLIN},
                                   {unsent.empty() ? -1 : in_.get(), POLLOUT},
                                   {out_.get(), POLLIN},
                                   {err_.get(), POLLIN}}};
    const int wait_ms = std::max(0, static_cast<int>(left.count()));
    if (poll(watched.data(), watched.size(), wait_ms) < 0 && errno != EINTR)
      throw_system_error("cannot wait for a child", errno);
    if (watched[1].revents != 0) feed(in_, unsent);
    drain(out_, output.out);
    drain(err_, output.err);

    if (output.out.size() > kOutputCap || output.err.size() > kOutputCap) {
      output.failure = fmt::format("printed more than the limit of {} MiB", kOutputCapMiB);
    } else if (until_line && output.out.ends_with('\n')) {
      return output;
    } else if (watched[0].revents != 0) {
      const int status = end();
      if (WIFEXITED(status)) output.exit_code = WEXITSTATUS(status);
      output.signal = signal_in(status);
      if (until_line || output.exit_code != 0) output.failure = describe_end(output);
      return output;
    } else if (wait_ms == 0) {
      output.timed_out = true;
      output.failure = fmt::format("timed out: no answer within {:g} s", limit.count());
    }
  }
  end();
  return output;
}

}  // namespace poolprobe
