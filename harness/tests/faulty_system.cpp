// Linked into a copy of the command, in front of these system calls. It sends no signal at all.
//
//   FAULTY_VFORK=N   every Nth vfork fails, as at the limit on processes
//   FAULTY_PIDFD=1   pidfd_open fails, as on an old kernel
//
// Each kill and waitpid is added to the file "calls" as "kill ID" or "wait ID", and each child as
// "child ID".
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <fstream>

namespace {

void record(const char* call, pid_t id) {
  std::ofstream("calls", std::ios::app) << call << ' ' << id << '\n';
}

}  // namespace

// The linker's --wrap asks for these names.
extern "C" {

pid_t __real_waitpid(pid_t id, int* status, int options);
long __real_syscall(long number, ...);

pid_t __wrap_vfork() {
  static std::atomic<int> calls;
  const char* period = std::getenv("FAULTY_VFORK");
  if (period != nullptr && ++calls % std::atoi(period) == 0) {
    errno = EAGAIN;
    return -1;
  }
  const pid_t child = fork();  // a function that wraps vfork could not return twice
  if (child > 0) record("child", child);
  return child;
}

int __wrap_kill(pid_t id, int /*signal*/) {
  record("kill", id);
  return 0;
}

pid_t __wrap_waitpid(pid_t id, int* status, int options) {
  record("wait", id);
  return __real_waitpid(id, status, options);
}

long __wrap_syscall(long number, long first, long second, long third, long fourth, long fifth,
                    long sixth) {
  if (number == SYS_pidfd_open && std::getenv("FAULTY_PIDFD") != nullptr) {
    errno = ENOSYS;
    return -1;
  }
  return __real_syscall(number, first, second, third, fourth, fifth, sixth);
}
}
