// Runs scenarios on real threads. The script gets a thread named main, and the process's own first
// thread supervises it.
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <random>
#include <thread>
#include <utility>

#include "runner/run.hpp"
#include "runner/settling.hpp"

namespace poolprobe::runner {
namespace {

Json refusal(const std::string& kind, const std::string& reason) {
  if (kind == "short_of_threads") return {{"error", reason}, {kind, true}};
  return {{kind, reason}};
}

void print_with_lacks(Json answer, const SubjectOptions& options) {
  if (!options.lacks.empty()) answer["lacks"] = options.lacks;
  print_answer(answer);
}

class RealEnvironment final : public Environment {
 public:
  RealEnvironment(const Json& scenario, const PoolMaker& make_pool, const SubjectOptions& options)
      : options_(options), settler_(options.pass_global_lock), run_(scenario, make_pool, *this) {
    if (scenario.contains("options") && scenario["options"].contains("jitter")) {
      jitter_source_.emplace(scenario["options"]["jitter"].get<std::uint32_t>());
    }
  }

  Json play_and_supervise() {
    const juc::Thread script = juc::Thread::start({.name = "main", .body = [this] { play(); }});
    constexpr std::chrono::microseconds kBetweenLooks{3000};
    constexpr std::chrono::microseconds kWhileASleeperWaits{100};
    for (auto pause = kBetweenLooks; !is_over_;) {
      if (calls_for_supervisor_.try_acquire(pause)) pause = kWhileASleeperWaits;
      supervisor_is_looking_ = true;
      pause = supervise() ? kBetweenLooks : std::min(2 * pause, kBetweenLooks);
      supervisor_is_looking_ = false;
    }
    script.join();
    return answer_;
  }

  void settle() override {
    is_settling_ = true;
    try {
      std::uint64_t before = 0;
      do {
        before = run_.progress();
        std::this_thread::sleep_for(options_.quiet_period);
        // A supervisor that is in the midst of a look may hold a lock that others sleep on.
        settler_.settle(supervisor_is_looking_ ? 0 : supervisor_);
      } while (options_.quiet_period.count() > 0 && run_.progress() != before);
    } catch (const std::exception& error) {
      abort("error", error.what());
    }
    at_start_line_ = 0;
    is_settling_ = false;
  }

  // Threads that cannot be stopped are left to the end of the process.
  [[noreturn]] void abort(const std::string& kind, const std::string& reason) override {
    last_words_.lock();
    Json answer = has_answer_ ? answer_ : refusal(kind, reason);
    answer["retire"] = true;
    print_with_lacks(std::move(answer), options_);
    std::_Exit(0);
  }

  double milliseconds() override {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::milli>(now).count();
  }

  bool sleeps_take_turns() const override { return true; }
  void sleeper_awaits_turn() override { calls_for_supervisor_.release(); }

  std::shared_ptr<void> promise_to_wait(const std::function<bool()>& is_held) override {
    return settler_.promise_to_wait(is_held);
  }

  Actor*& actor() override {
    static thread_local Actor* slot = nullptr;
    return slot;
  }

  // Busy, so that the process never looks settled meanwhile.
  void jitter() override {
    if (!jitter_source_) return;
    std::unique_lock lock(jitter_mutex_);
    const auto draw = (*jitter_source_)() % 600;
    lock.unlock();
    const double until = milliseconds() + (draw < 300 ? static_cast<double>(draw) / 1000 : 0);
    while (milliseconds() < until) std::this_thread::yield();
  }

  void wait_at_start_line(std::size_t runners) override {
    for (++at_start_line_; at_start_line_ < runners;) std::this_thread::yield();
    jitter();
  }

 private:
  void play() {
    try {
      run_.play();
      answer_ = run_.answer();
      has_answer_ = true;
      run_.clean_up();
    } catch (...) {
      abort("error", juc::message_of(std::current_exception()));
    }
    if (run_.with_records([](Records& all, auto&) { return !all.live_threads.empty(); })) {
      abort("error", "a thread outlived its pool");
    }
    is_over_ = true;
    calls_for_supervisor_.release();
  }

  // Watches while main is in a step. False if some thread was not at rest.
  bool supervise() {
    const std::uint64_t before = run_.progress();
    const bool in_clean_up = has_answer_;
    if (is_settling_ || !(in_clean_up || run_.main_is_in_a_step())) return false;
    const bool time_may_help = !in_clean_up && run_.expects_time_to_help();
    if (time_may_help && !run_.clock_awaits_settling()) return true;
    if (settler_.find_restless_thread()) return false;
    if (options_.quiet_period.count() > 0) {
      std::this_thread::sleep_for(options_.quiet_period);
      if (settler_.find_restless_thread()) return false;
    }
    if (is_settling_ || is_over_ || run_.progress() != before || has_answer_ != in_clean_up)
      return false;
    if (!in_clean_up && (time_may_help || run_.expects_time_to_help())) {
      run_.note_settled(before);
      return true;
    }
    // The look at the timers ran in this thread, and took the pool's locks.
    if (settler_.find_restless_thread() || is_settling_ || is_over_ || run_.progress() != before)
      return false;
    if (!has_been_stuck_for_long(before)) return true;
    abort("error", "stuck: " + run_.describe_waits());
  }

  // A thread that waits for a runtime's global lock also wakes by itself, every 5 ms in Python. So
  // the verdict, which ends the run, must still hold after that.
  bool has_been_stuck_for_long(std::uint64_t progress) {
    constexpr double kLongerThanAGlobalLockWait = 20;
    if (std::exchange(stuck_at_progress_, progress) != progress) stuck_since_ = milliseconds();
    return !options_.pass_global_lock || milliseconds() - stuck_since_ > kLongerThanAGlobalLockWait;
  }

  const SubjectOptions& options_;
  const pid_t supervisor_ = gettid();
  std::atomic<bool> is_settling_{false};
  std::atomic<bool> supervisor_is_looking_{false};
  std::atomic<bool> has_answer_{false};
  std::atomic<bool> is_over_{false};
  std::atomic<std::size_t> at_start_line_{0};
  std::optional<std::uint64_t> stuck_at_progress_;
  double stuck_since_ = 0;
  Settler settler_;
  juc::Semaphore calls_for_supervisor_{0};
  Json answer_;
  std::mutex last_words_;
  std::mutex jitter_mutex_;
  std::optional<std::mt19937> jitter_source_;
  Run run_;
};

}  // namespace

int subject_main(int argc, char** argv, const PoolMaker& make_pool, const SubjectOptions& options) {
  const std::string argument = argc == 2 ? argv[1] : "";
  if (argument.empty() || argument == "--help") {
    std::cerr << "A subject for poolprobe. Use it as: poolprobe check --subject " << argv[0]
              << '\n';
    return 2;
  }
  const auto answer = [&](const Json& scenario) {
    try {
      print_with_lacks(RealEnvironment(scenario, make_pool, options).play_and_supervise(), options);
    } catch (const std::runtime_error& error) {
      if (!is_refused_thread(std::current_exception())) throw;
      print_with_lacks(refusal("short_of_threads", error.what()), options);
    }
  };
  try {
    if (argument == "--serve") {
      for (std::string line; std::getline(std::cin, line);) answer(Json::parse(line));
    } else {
      answer(Json::parse(std::ifstream(argument)));
    }
  } catch (const Json::exception& error) {
    std::cerr << argument << ": not a scenario as poolprobe hands it to a subject (" << error.what()
              << ")\nUse: poolprobe run FILE --subject " << argv[0] << '\n';
    return 2;
  } catch (const std::runtime_error& error) {
    std::cerr << error.what() << '\n';
    return 126;  // a shell's status for a command that cannot be run, which ends the whole check
  }
  return 0;
}

}  // namespace poolprobe::runner
