// Whether this process has settled, judged from outside any pool.
//
// It has when every other thread sleeps in the kernel, and none has used any CPU time during the
// look. The kernel marks a thread runnable as it is woken, so a wake-up on its way shows. The
// states alone would not do: a thread read late may just have woken one that was read early.
#pragma once

#include <dirent.h>
#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace poolprobe::runner {

constexpr std::chrono::seconds kLongestSettling{5};

// Safe from any thread.
class Settler {
 public:
  // Throws std::runtime_error if the system does not tell enough about threads.
  // `pass_global_lock` is as in SubjectOptions.
  explicit Settler(std::function<void()> pass_global_lock = {});
  ~Settler();

  // The name of a thread that is not at rest, or none. `ignored` and the caller do not count.
  std::optional<std::string> find_restless_thread(pid_t ignored = 0);

  // Returns once the process has settled. Throws std::runtime_error after kLongestSettling.
  void settle(pid_t ignored = 0);

  // The calling thread is about to wait, and nothing can wake it while `is_held` is true. Asking
  // that costs a tenth of asking the kernel. The promise stands until the result is destroyed.
  std::shared_ptr<void> promise_to_wait(std::function<bool()> is_held);

 private:
  class Watched;

  void take_new_promises();
  bool update_list();
  void add_listed_threads(long from);

  const std::unique_ptr<DIR, int (*)(DIR*)> folder_;
  const std::function<void()> pass_global_lock_;
  int highest_kept_descriptor_ = 0;

  std::mutex mutex_;
  std::map<pid_t, std::unique_ptr<Watched>> threads_;

  // Not under mutex_: a thread that waited for that during a look would seem to be at rest.
  std::mutex promises_mutex_;
  std::map<pid_t, std::function<bool()>> new_promises_;
};

}  // namespace poolprobe::runner
