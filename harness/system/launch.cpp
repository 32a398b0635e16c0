#include "harness/system/launch.hpp"

#include <unistd.h>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/posix.hpp>
#include <csignal>

#include "harness/errors.hpp"

namespace poolprobe {

pid_t launch(const Command& command, int input, int output, int errors) {
  namespace bp = boost::process;
  const auto detach_from_harness = [](auto& /*executor*/) {
    setpgid(0, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
  };
  try {
    // vfork, because fork's cost grows with the harness's memory, and so with the corpus.
    bp::child child(
        bp::exe = command.front(), bp::args = Command(command.begin() + 1, command.end()),
        bp::posix::fd.bind(STDIN_FILENO, input), bp::posix::fd.bind(STDOUT_FILENO, output),
        bp::posix::fd.bind(STDERR_FILENO, errors), bp::posix::use_vfork,
        bp::extend::on_exec_setup = detach_from_harness);
    // Boost's own waiting cannot tell `exit 11` from SIGSEGV, and it kills only the leader.
    child.detach();
    return child.id();
  } catch (const bp::process_error& error) {
    throw SetupError("cannot start " + command.front() + ": " + error.code().message());
  }
}

}  // namespace poolprobe
