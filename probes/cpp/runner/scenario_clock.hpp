// The scenario's own clock, by the rules under "Order and time" in the scenario reference.
// Clock.java follows the same rules.
//
// Not safe from several threads. Times are in milliseconds: a `real` one is a reading of the
// machine's clock, and any other is on the scenario's.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace poolprobe::runner {

// Where one thread stands on the clock.
struct ThreadTime {
  double time = 0;
  std::int64_t settlings_seen = -1;
};

class ScenarioClock {
 public:
  static constexpr double kMargin = 40;
  // A timer that is this overdue in a settled process is waiting for a thread, not for time.
  static constexpr int kOverdue = 200;

  // A timeout or a timer's run, which the pool keeps in real time.
  struct Deadline {
    double due = 0;
    double real_due = 0;
    double origin = 0;  // real_due - due, which rounding loses if they are centuries away
    bool is_endless = false;
  };

  // A sleep's due time, and its place among those that are due together.
  using SleepId = std::pair<double, std::int64_t>;

  explicit ScenarioClock(std::function<double()> real_time)
      : real_time_(std::move(real_time)), origin_(real_time_()) {}

  // Why the run is void, once it is.
  std::optional<std::string> void_reason() const;
  // Whether some thread waits for a time that will come.
  bool has_waits() const {
    return timeouts_ > 0 || !sleeps_.empty() || (endless_timeouts_ > 0 && keep_alive_ < kEndless);
  }
  // Whether a look at the threads could tell the clock anything.
  bool awaits_settling();

  // The thread begins or ends a step or a task.
  void advance(ThreadTime& thread);
  // Every thread is blocked, except perhaps `looker`, which so keeps its own time.
  void note_settled(ThreadTime* looker = nullptr);

  Deadline begin_timeout(const ThreadTime& thread, double length);
  void end_timeout(ThreadTime& thread, Deadline deadline);

  Deadline add_timer(const ThreadTime& thread, double delay);
  // The next run of a fixed-rate series, which stays on the pool's grid even while none is pending.
  Deadline add_timer_after(Deadline previous, double period);
  void begin_series(double delay, double period);
  void timer_fired(ThreadTime& thread, Deadline deadline);
  bool is_to_come(Deadline deadline) const {
    const double left = deadline.real_due - real_time_();
    return left > -kOverdue && left < kEndless - kFar;
  }
  // The thread has read how long a timer has left, which brings even a far one in reach.
  void timer_read(const ThreadTime& thread, Deadline next_run);

  // A keep-alive, which may expire at any time from then on.
  void add_keep_alive(double length);

  SleepId begin_sleep(const ThreadTime& thread, double length);
  // What is left of it in real time.
  double time_left(SleepId sleep) const { return sleep.first - elapsed(); }
  // It has lasted long enough, and `wake` will be called when its turn comes.
  void await_turn(SleepId sleep, std::function<void()> wake);
  // Call with the process settled. Wakes the first sleeper, if that awaits its turn.
  void give_turn(bool has_workers);
  void end_sleep(ThreadTime& thread, SleepId sleep);

  // Forgets how late the run is, if no deadline is near.
  void forgive_lateness(double now, bool has_workers);

 private:
  static constexpr double kNone = std::numeric_limits<double>::infinity();
  // No scenario waits this long, so a later deadline is not near.
  static constexpr double kFar = 10'000;
  // A timeout of an hour stands for "never".
  static constexpr double kEndless = 3'600'000;
  // Less lateness than this is left for the next sleep to make up, so that it does not add up.
  static constexpr double kSlack = 5;

  double elapsed() const { return real_time_() - origin_; }
  Deadline arm(Deadline deadline);
  void pass_deadlines();
  void note_early_end();
  void note_lateness(double lateness) { worst_lateness_ = std::max(worst_lateness_, lateness); }

  std::function<double()> real_time_;
  double origin_;
  double now_ = 0;  // the latest time that any thread or deadline has reached

  std::int64_t settlings_ = 0;
  double settled_at_real_ = 0;
  double unsettled_since_ = kNone;
  double worst_lateness_ = 0;
  double forgiven_ = 0;  // while there were workers

  std::multiset<std::pair<double, double>> pending_;  // real due time, then due time
  std::multiset<double> pending_dues_;
  double earliest_passed_ = kNone;
  bool has_unanswered_deadline_ = false;  // one has passed, and no thread has acted since
  int timeouts_ = 0;
  int endless_timeouts_ = 0;
  double keep_alive_ = kNone;
  bool has_near_series_ = false;

  std::map<SleepId, std::function<void()>> sleeps_;
  std::int64_t sleeps_begun_ = 0;
};

}  // namespace poolprobe::runner
