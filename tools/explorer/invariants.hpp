// What must hold in every schedule, checked through the pool's public getters.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "adapters/juc_pool.hpp"
#include "runner/run.hpp"

namespace poolprobe::explorer {

// Where a scenario does what lets Java, too, break a rule.
struct Exemptions {
  explicit Exemptions(const runner::Json& scenario);

  bool may_strand_tasks = false;      // the factory may fail, or tasks bypass the pool
  bool may_miss_termination = false;  // the queue is emptied behind the pool's back
  bool interrupts_by_hand = false;
  bool runs_tasks_by_hand = false;
};

// Each check returns the rule that is broken, if any.
class Invariants {
 public:
  using Violation = std::optional<std::string>;

  Invariants(runner::Run& run, const Exemptions& exemptions) : run_(run), exempt_(exemptions) {}

  void note(runner::Fate fate, const std::string& task);
  void note_interrupted(const std::string& task);

  Violation check_at_any_time();
  Violation check_when_settled();

 private:
  struct Watched {
    runner::PoolSlot* slot;
    juc::ThreadPoolExecutor* pool;
    juc::RunState state = juc::RunState::kRunning;
    int workers = 0;
    int highest_max = 0;  // since the last settling: a submitter may act on one just replaced
  };

  struct Account {
    int offered = 0;
    int ended = 0;
    int may_be_dropped = 0;
    int cancels = 0;  // that returned true
    bool unaccountable = false;
  };

  void find_pools();
  Violation check_progress(const Watched& watched) const;
  Violation check_waiters();
  Violation check_accounts(bool calls_in_flight);

  runner::Run& run_;
  const Exemptions& exempt_;
  std::vector<Watched> pools_;
  bool found_pools_ = false;
  bool has_hidden_pool_ = false;
  std::map<std::string, Account> accounts_;
  std::set<std::string> interrupted_;
};

}  // namespace poolprobe::explorer
