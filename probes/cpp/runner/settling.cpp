#include "runner/settling.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <limits>
#include <ranges>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

namespace poolprobe::runner {
namespace {

constexpr std::int64_t kEnded = -1;

// In nanoseconds. The clock's id is the one that pthread_getcpuclockid makes from a thread's id.
std::int64_t cpu_time_of(pid_t thread) {
  constexpr unsigned kPerThreadSchedulerClock = 6;
  const auto clock =
      static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3 | kPerThreadSchedulerClock);
  timespec used{};
  return clock_gettime(clock, &used) == 0 ? used.tv_sec * 1'000'000'000 + used.tv_nsec : kEnded;
}

// A clock that ticks in milliseconds would not show that a thread has run.
bool has_exact_cpu_clocks() {
  constexpr int kReadings = 20;
  int changes = 0;
  for (int i = 0; i < kReadings; ++i) {
    const std::int64_t before = cpu_time_of(gettid());
    if (cpu_time_of(gettid()) != before && ++changes > 2) return true;
  }
  return false;
}

// Returns the new limit.
rlim_t raise_descriptor_limit() {
  constexpr rlim_t kAmple = 8192;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, kAmple));
  setrlimit(RLIMIT_NOFILE, &limit);
  return std::min(limit.rlim_cur, kAmple);
}

}  // namespace

class Settler::Watched {
 public:
  explicit Watched(pid_t id) : id_(id) {}
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;
  ~Watched() { close(stat_file_); }

  // Whether it has not run since it was found asleep, and by its own promise cannot have been
  // woken.
  bool is_still_held() const {
    return asleep_at_ && is_held_ && is_held_() && cpu_time_of(id_) == asleep_at_;
  }
  bool may_be_held() const { return asleep_at_ && is_held_; }
  void set_promise(std::function<bool()> is_held) {
    is_held_ = std::move(is_held);
    asleep_at_.reset();
  }

  // A look at a thread is these three, in order.
  void begin_look() {
    asleep_at_.reset();
    cpu_time_ = cpu_time_of(id_);
  }

  bool is_asleep(const Settler& settler) {
    if (stat_file_ < 0) {
      stat_file_ = openat(dirfd(settler.folder_.get()), (std::to_string(id_) + "/stat").c_str(),
                          O_RDONLY | O_CLOEXEC);
    }
    std::array<char, 64> buffer;  // "ID (NAME) STATE ...", with at most 15 bytes of name
    const ssize_t length = pread(stat_file_, buffer.data(), buffer.size(), 0);
    // Opening costs as much as reading, but the pool may need descriptors too.
    if (length <= 0 || stat_file_ > settler.highest_kept_descriptor_)
      close(std::exchange(stat_file_, -1));
    const std::string_view text(buffer.data(), std::max<ssize_t>(length, 0));
    const std::size_t name_end = text.rfind(") ");
    if (name_end == std::string_view::npos) return false;
    if (text.substr(name_end + 2, 1) == "S") return true;
    name_ = text.substr(0, name_end).substr(text.find('(') + 1);
    return false;
  }

  bool end_look() {
    if (cpu_time_ != kEnded && cpu_time_of(id_) == cpu_time_) asleep_at_ = cpu_time_;
    return asleep_at_.has_value();
  }

  bool has_ended() const { return cpu_time_ == kEnded; }
  const std::string& name() const { return name_; }

 private:
  const pid_t id_;
  int stat_file_ = -1;
  std::int64_t cpu_time_ = 0;
  std::optional<std::int64_t> asleep_at_;  // its CPU time, if the latest look found it asleep
  std::function<bool()> is_held_;
  std::string name_;
};

Settler::Settler(std::function<void()> pass_global_lock)
    : folder_(opendir("/proc/self/task"), closedir),
      pass_global_lock_(std::move(pass_global_lock)) {
  if (!folder_ || !has_exact_cpu_clocks()) {
    throw std::runtime_error(
        "this system does not show when threads run: the runner needs /proc mounted, and exact CPU "
        "clocks for threads, which Linux has and sandboxes such as gVisor lack");
  }
  highest_kept_descriptor_ = static_cast<int>(raise_descriptor_limit() / 2);
}

Settler::~Settler() = default;

std::shared_ptr<void> Settler::promise_to_wait(std::function<bool()> is_held) {
  const auto set_promise = [this, id = gettid()](std::function<bool()> promise) {
    const std::lock_guard lock(promises_mutex_);
    new_promises_[id] = std::move(promise);
  };
  set_promise(std::move(is_held));
  return {nullptr, [set_promise](void*) { set_promise({}); }};
}

void Settler::take_new_promises() {
  const std::lock_guard lock(promises_mutex_);
  for (auto& [id, promise] : new_promises_) {
    std::unique_ptr<Watched>& thread = threads_[id];
    if (!thread) thread = std::make_unique<Watched>(id);
    thread->set_promise(std::move(promise));
  }
  new_promises_.clear();
}

void Settler::add_listed_threads(long from) {
  constexpr long kDotEntries = 2;
  rewinddir(folder_.get());
  seekdir(folder_.get(), kDotEntries + from);
  while (const dirent* entry = readdir(folder_.get())) {
    const pid_t id = std::atoi(entry->d_name);
    if (id != 0 && !threads_.contains(id)) threads_.emplace(id, std::make_unique<Watched>(id));
  }
}

// True if as many threads are known as exist. That makes the list whole if all of them are alive.
bool Settler::update_list() {
  const auto count_threads = [this] {
    struct stat folder{};
    fstat(dirfd(folder_.get()), &folder);
    return static_cast<std::size_t>(folder.st_nlink) - 2;  // it has a link for each
  };
  // New threads are listed last, so the end of a long list is nearly always enough.
  for (const std::size_t from : {threads_.size(), std::size_t{0}}) {
    if (threads_.size() < count_threads()) add_listed_threads(static_cast<long>(from));
  }
  return threads_.size() == count_threads();
}

std::optional<std::string> Settler::find_restless_thread(pid_t ignored) {
  const std::lock_guard lock(mutex_);
  const pid_t self = gettid();
  take_new_promises();
  update_list();
  std::vector<Watched*> unknown;
  std::vector<Watched*> held;
  // The newest first, since they are the likeliest to be awake.
  for (const auto& [id, thread] : std::views::reverse(threads_)) {
    if (id != self && id != ignored)
      (thread->may_be_held() ? held : unknown).push_back(thread.get());
  }
  for (Watched* thread : unknown) thread->begin_look();
  if (std::erase_if(threads_, [](const auto& entry) { return entry.second->has_ended(); }) > 0)
    return "";
  const auto find_awake = [&] {
    return std::ranges::find_if(unknown, [this](Watched* each) { return !each->is_asleep(*this); });
  };
  auto awake = find_awake();
  if (awake == unknown.end() && pass_global_lock_) {
    // If the lock is held, its holder must run before this returns, and the look shows that. If it
    // is free, passing it wakes any thread that still waits for it.
    pass_global_lock_();
    awake = find_awake();
  }
  if (awake != unknown.end()) return (*awake)->name();
  bool is_at_rest = true;
  for (Watched* thread : held) {
    if (thread->is_still_held()) continue;
    thread->set_promise({});  // from now on the kernel is asked
    is_at_rest = false;
  }
  const std::size_t looked_at = threads_.size();
  is_at_rest = is_at_rest && update_list() && threads_.size() == looked_at;
  for (Watched* thread : unknown) is_at_rest = thread->end_look() && is_at_rest;
  take_new_promises();  // one that ended during the look must not be tied to a later sleep
  return is_at_rest ? std::nullopt : std::optional<std::string>("");
}

void Settler::settle(pid_t ignored) {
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
