#include "harness/system/launch.hpp"

#include <unistd.h>

#include <algorithm>  // some versions of Boost.Process forget it
#include <csignal>

#if __has_include(<boost/process/v1/child.hpp>)
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
#include <boost/process/v1/posix.hpp>
namespace bp = boost::process::v1;
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/posix.hpp>
namespace bp = boost::process;
#endif

#include "harness/system/limits.hpp"

namespace poolprobe {

pid_t launch(const Command& command, int input, int output, int errors) {
  const auto detach_from_harness = [](auto& /*executor*/) {
    setpgid(0, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
  };
  // Boost reports a failed vfork to this handler alone, and then returns a child whose id is -1.
  int fork_error = 0;
  const auto note_error = [&fork_error](auto& /*executor*/, const std::error_code& error) {
    fork_error = error.value();
  };
  try {
    // vfork, because fork's cost grows with the harness's memory, and so with the corpus.
    bp::child child(
        bp::exe = command.front(), bp::args = Command(command.begin() + 1, command.end()),
        bp::posix::fd.bind(STDIN_FILENO, input), bp::posix::fd.bind(STDOUT_FILENO, output),
        bp::posix::fd.bind(STDERR_FILENO, errors), bp::posix::use_vfork,
        bp::extend::on_exec_setup = detach_from_harness, bp::extend::on_fork_error = note_error);
    // Boost's own waiting cannot tell `exit 11` from SIGSEGV, and it kills only the leader.
    child.detach();
    if (child.id() <= 0) throw_system_error("cannot start " + command.front(), fork_error);
    return child.id();
  } catch (const bp::process_error& error) {
    throw_system_error("cannot start " + command.front(), error.code().value());
  }
}

}  // namespace poolprobe
