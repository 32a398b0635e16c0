// What a run needs from the world around it: real threads and time, or the explorer's.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "runner/outcome.hpp"

namespace poolprobe::runner {

struct Actor;

// What became of a task, for the explorer's accounts.
enum class Fate { kOffered, kEnded, kMayBeDropped, kCancelled, kUnaccountable };

class Environment {
 public:
  virtual ~Environment() = default;

  // Returns once every other thread has ended, or is blocked with no wake-up on its way.
  virtual void settle() = 0;
  // Ends the run at once with {kind: reason}, where kind is "error", "unsupported" or "void"; or
  // "short_of_threads", for an error that is the machine's fault.
  [[noreturn]] virtual void abort(const std::string& kind, const std::string& reason) = 0;

  virtual double milliseconds() = 0;
  // False if time is virtual: then sleeps end in order by themselves.
  virtual bool sleeps_take_turns() const { return false; }
  virtual void sleeper_awaits_turn() {}
  // See Settler::promise_to_wait.
  virtual std::shared_ptr<void> promise_to_wait(const std::function<bool()>& /*is_held*/) {
    return nullptr;
  }
  // The calling thread's own slot, null at first.
  virtual Actor*& actor() = 0;

  // A point at which thread order is worth varying.
  virtual void jitter() {}
  // Each branch of a race calls the first; main calls the second once it has started them all.
  virtual void wait_at_start_line(std::size_t /*runners*/) {}
  virtual void race_begins() {}

  // The calling thread reads or writes the run's records.
  virtual void records_used() {}
  virtual void step_begins(const Json& /*step*/) {}
  virtual void note(Fate /*fate*/, const std::string& /*task*/) {}
  virtual void task_ends(const std::string& /*task*/, bool /*was_interrupted*/) {}
};

}  // namespace poolprobe::runner
