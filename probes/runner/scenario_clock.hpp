// Tells whether a run kept close enough to its scenario's own clock to be believed.
//
// On that clock steps take no time: it moves only when a deadline expires. A run is void if it fell
// more than the margin behind while a deadline was in reach, whatever it observed. Not safe from
// several threads; times are in milliseconds.
#pragma once

#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace poolprobe::runner {

class ScenarioClock {
 public:
  static constexpr double kMargin = 40;

  enum class Kind {
    kWait,        // a timeout or a sleep: it expires when its step ends
    kOwnSleep,    // main's sleep, which nothing else can be late for
    kActingWait,  // a timeout that acts on other threads before its step ends
  };
  using WaitId = int;

  explicit ScenarioClock(std::function<double()> real_time)
      : real_time_(std::move(real_time)), origin_(real_time_()) {}

  double nominal() const { return nominal_; }
  const std::optional<std::string>& void_reason() const { return void_reason_; }
  bool has_waits() const { return !waits_.empty(); }

  // Something happens that was due now, or at `due`.
  void check();
  void check_against(double due);

  WaitId begin_wait(double length, Kind kind);
  // True if it had expired.
  bool end_wait(WaitId id);

  // Returns the due time.
  double add_timer(double from, double delay);
  void timer_fired(double due);
  // A fixed-rate series stays on the pool's own grid, even while none of its runs is pending.
  void add_grid(double period) { has_near_grid_ = has_near_grid_ || period < kFar; }
  // After a wait that a cancelled timer may have ended, since that runs no body.
  void catch_up_with_timers();

  // A keep-alive, which may expire at any time from then on.
  void add_standing_deadline(double length);

  // Forgets how late the run is, if nothing that is pending can care.
  void rebase(bool has_workers);
  void declare_void(const std::string& reason);

 private:
  static constexpr double kNone = std::numeric_limits<double>::infinity();
  static constexpr double kFar = 10'000;

  struct Wait {
    double due;
    double real_due;
    Kind kind;
    bool expired = false;
  };

  double elapsed() const { return real_time_() - origin_; }
  double earliest_deadline() const;
  void expire(Wait& wait);

  std::function<double()> real_time_;
  double origin_;
  double nominal_ = 0;
  double rebased_at_ = 0;
  double keep_alive_ = kNone;
  bool has_near_grid_ = false;
  double earliest_expired_ = kNone;
  std::map<WaitId, Wait> waits_;
  WaitId latest_wait_ = 0;
  std::multiset<double> timers_;
  std::optional<std::string> void_reason_;
};

}  // namespace poolprobe::runner
