// Runs each thread until it blocks, and moves the clock only when all have. So code takes no time.
//
// 1. A thread is running, or in `ready_`, or in `sleepers_`, or has ended.
// 2. Threads become ready in an order that depends on no address, so a run can be repeated. Equal
//    deadlines pass one at a time, in the order in which they were set.
#pragma once

#include <deque>
#include <exception>
#include <list>
#include <map>

#include "tools/fibers/fiber.hpp"
#include "tools/fibers/virtual_os.hpp"

namespace poolprobe::load {

class EventScheduler final : public fibers::VirtualOs {
 public:
  using Instant = fibers::Instant;

  // Runs `main` and the threads that it starts to their end. Throws what escapes from one.
  void run(std::function<void()> main);

  // Unlike a wait for the present instant, this lets all else that is due by then happen first.
  void sleep_until(Instant deadline);

  Instant now() override { return now_; }
  void wait(const void* address, Instant deadline) override;
  void wake(const void* address) override;
  fibers::ThreadLocals& current() const override { return *current_; }
  fibers::ThreadLocals& start(std::function<void()> body) override;
  void join(fibers::ThreadLocals& locals) override;
  void detach(fibers::ThreadLocals& locals) override;

 private:
  struct Thread;
  using Sleepers = std::multimap<const void*, Thread*>;
  using Deadlines = std::multimap<Instant, Thread*>;

  struct Thread : fibers::ThreadLocals {
    std::function<void()> body;
    fibers::Fiber fiber{&EventScheduler::thread_entry};
    std::list<Thread>::iterator place;
    Sleepers::iterator sleep;
    Deadlines::iterator deadline;  // the end, if it has none
    bool has_ended = false;
    bool is_detached = false;
  };

  [[noreturn]] static void thread_entry();
  void end_current();
  void block(const void* address, Instant deadline);
  void make_ready(Thread& thread);
  void run_next();

  fibers::Fiber outside_;
  std::list<Thread> threads_;
  std::list<Thread> just_ended_;  // a detached thread cannot free the stack that it is on
  std::size_t alive_ = 0;
  Thread* current_ = nullptr;
  std::deque<Thread*> ready_;
  Sleepers sleepers_;
  Deadlines deadlines_;
  Instant now_ = 1;  // to the library, a deadline of 0 means no wait
  std::exception_ptr failure_;
};

}  // namespace poolprobe::load
