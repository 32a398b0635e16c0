#include "harness/system/limits.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

namespace poolprobe {
namespace {

rlim_t soft_limit(int resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

std::string soft_limit_text(int resource) {
  const rlim_t limit = soft_limit(resource);
  return limit == RLIM_INFINITY ? "unlimited" : std::to_string(limit);
}

}  // namespace

Shortage Shortage::of_processes(const std::string& failure) {
  return Shortage(fmt::format(
      "{}; raise the limit on processes and threads (`ulimit -u` is {}, and a container may have "
      "a lower pids limit), or free some memory",
      failure, soft_limit_text(RLIMIT_NPROC)));
}

Shortage Shortage::of_descriptors(const std::string& failure) {
  return Shortage(fmt::format("{}; raise the limit on open files (`ulimit -n` is {})", failure,
                              soft_limit_text(RLIMIT_NOFILE)));
}

void throw_system_error(const std::string& failure, int error) {
  const std::string message = failure + ": " + std::strerror(error);
  if (error == EAGAIN || error == ENOMEM) throw Shortage::of_processes(message);
  if (error == EMFILE || error == ENFILE) throw Shortage::of_descriptors(message);
  throw SetupError(message);
}

bool tells_of_refused_thread(std::string_view errors) {
  constexpr std::array kWords{"Cannot fork", "pthread_create failed",
                              "unable to create native thread", "Resource temporarily unavailable"};
  return std::ranges::any_of(kWords,
                             [errors](auto words) { return errors.find(words) != errors.npos; });
}

unsigned children_that_fit() {
  // A child takes four descriptors, and six while it starts; its job may also have a file open.
  constexpr rlim_t kForEachChild = 8;
  constexpr rlim_t kForTheRest = 16;
  const rlim_t limit =
      std::clamp<rlim_t>(soft_limit(RLIMIT_NOFILE), kForTheRest + kForEachChild, 1 << 20);
  return static_cast<unsigned>((limit - kForTheRest) / kForEachChild);
}

}  // namespace poolprobe
