// Runs threads one at a time, in the order that a Strategy chooses, on a clock of its own.
//
// One Scheduler is one schedule. It is reached through Scheduler::active(), since the library's
// seam is made of free functions.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "os/platform.hpp"
#include "runner/environment.hpp"
#include "tools/explorer/strategy.hpp"
#include "tools/fibers/fiber.hpp"
#include "tools/fibers/virtual_os.hpp"

namespace poolprobe::explorer {

using fibers::Fiber;
using juc::detail::Instant;
using juc::detail::kNever;

struct VirtualThread : fibers::ThreadLocals {
  enum State { kRunnable, kWaiting, kSettling, kEnded };

  VirtualThread(int number, std::function<void()> entry);

  const int id;
  std::function<void()> body;
  Fiber fiber;
  State state = kRunnable;
  const void* waits_on = nullptr;
  Instant deadline = kNever;
  History history;
  runner::Actor* actor = nullptr;  // thread-local in a real runner
};

class Scheduler final : public fibers::VirtualOs {
 public:
  struct Watcher {
    virtual ~Watcher() = default;
    // Shared memory has changed since the last call. Runs unobserved.
    virtual void after_write() = 0;
    virtual void before_switch(const VirtualThread& from) = 0;
    virtual void time_passed(std::int64_t nanos) = 0;
    virtual std::string describe_deadlock() = 0;
  };

  // Until explore() is called, each thread runs until it blocks.
  Scheduler(Strategy& strategy, Watcher& watcher) : strategy_(strategy), watcher_(watcher) {}

  // Null outside a run.
  static Scheduler* active() { return static_cast<Scheduler*>(running); }

  // Runs `main` and the threads that it starts to their end. Returns why it was abandoned, if so.
  std::optional<std::string> run(std::function<void()> main);
  const Choices& choices() const { return choices_; }

  // The rest is for the threads.
  VirtualThread& current() const override { return *current_; }
  Instant now() override;
  // If `timeouts_race`, a deadline may pass at any point; otherwise only when all threads wait.
  void explore(bool timeouts_race);
  void stop_exploring() { exploring_ = false; }
  bool is_exploring() const { return exploring_; }

  void read(const History& object);
  void write(History& object);
  // A write that is no place to switch threads.
  void write_at_once(History& object);

  VirtualThread& start(std::function<void()> body) override;
  void wait(const void* address, Instant deadline) override;
  void wake(const void* address) override;
  void join(fibers::ThreadLocals& locals) override;
  void detach(fibers::ThreadLocals& /*thread*/) override {}
  void settle();
  // Ends the run where it stands. Whatever the threads held is leaked.
  [[noreturn]] void abandon(std::string reason);

  // Runs `look`, which must not block, as if it had not happened.
  template <class Look>
  void unobserved(Look look) {
    const bool before = std::exchange(unobserved_, true);
    look();
    unobserved_ = before;
  }

 private:
  friend struct VirtualThread;
  [[noreturn]] static void thread_entry();

  void switch_point();
  void reschedule();
  void list_options();
  bool pass_time();
  void make_runnable(VirtualThread& thread);

  Strategy& strategy_;
  Watcher& watcher_;
  Fiber outside_;
  std::deque<VirtualThread> threads_;
  VirtualThread* current_ = nullptr;
  Instant now_ = 1'000'000'000;
  History thread_list_ = 0;

  bool exploring_ = false;
  bool timeouts_race_ = false;
  bool unobserved_ = false;
  bool written_ = false;
  std::size_t operations_ = 0;
  std::size_t decisions_ = 0;
  Decision decision_;
  Choices choices_;
  std::optional<std::string> abandoned_;
};

}  // namespace poolprobe::explorer
