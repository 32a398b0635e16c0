// A stage that gets its outcome from other stages, usually through a function. Every method of
// CompletionStage is one of these, with other Rules.
//
// 1. A step is claimed once, by the delivery that finds its sources ready. Only that thread, or the
//    task that it makes, touches the function.
// 2. Once claimed or completed from outside, it takes its links out of its pending sources, so a
//    long-lived source collects nothing.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "juc/detail/stage.hpp"
#include "juc/executor.hpp"

namespace juc::detail {

struct Rules {
  // Which sources must be done. kEither prefers the first; kAny takes the one that is delivered.
  enum Sources : std::uint8_t { kAll, kEither, kAny };
  // When the function is called. Otherwise the source's outcome is passed on.
  enum Trigger : std::uint8_t { kNoFunction, kOnSuccess, kOnFailure, kAlways };
  // What the step's outcome is after that call.
  enum Result : std::uint8_t { kItsValue, kItsStage, kTheSources };
  // When an async step goes to its executor even though it will not call the function. JDK 17 is
  // not uniform here, and it shows in which thread runs the next stage, and in what is rejected.
  enum Detour : std::uint8_t { kNone = 0, kIfReadyAtOnce = 1, kIfReadyLater = 2, kEitherWay = 3 };

  Sources sources = kAll;
  Trigger trigger = kOnSuccess;
  Result result = kItsValue;
  Detour detour = kNone;
};

struct Input : Link {
  StageRef kept;  // the source, once it is done and until the function has run
};

// One call of a step's function.
struct Call {
  Stage& first;
  Stage& second;   // of two that are both needed
  Stage* serving;  // the stage that this thread is serving, if any
  Outcome outcome{};
  StageRef returned{};
};

class Step : public Stage {
 public:
  // Call one of these once, before the step is shared. A null executor runs the function on the
  // thread that finds the sources ready.
  void start(std::span<Stage* const> sources, Executor* executor);
  // For a step without sources. What the executor throws comes out.
  void start_on(Executor& executor);
  // For a step with one source. False, and nothing is run, if that is done.
  bool start_if_pending(Stage& source);

 protected:
  Step(Rules rules, std::span<Input> inputs) : inputs_(inputs), rules_(rules) {}

  virtual void call(Call& /*call*/) {}
  virtual void drop_function() noexcept {}
  virtual Label label() const { return {}; }

 private:
  friend class Stage;
  struct Runner;

  // The sources whose outcomes count. They are the same unless two are needed.
  struct Chosen {
    Stage* first = nullptr;
    Stage* second = nullptr;
  };

  Chosen find_ready(std::span<Stage* const> sources) const;
  void wait_for(std::span<Stage* const> sources);
  void start_ready(Chosen ready, Executor* executor);

  // These return the links that are to be delivered next.
  Links deliver(Input& input, Stage* serving) JUC_EXCLUDES(mutex_);
  Links conclude(Call& call) JUC_EXCLUDES(mutex_);
  Links finish_and_take_links(Outcome& outcome) JUC_REQUIRES(mutex_);
  Links dispatch(Anchor& executor, Stage* serving) JUC_EXCLUDES(mutex_);

  bool is_out_of_reach() const;
  Chosen claim(Input& input, StageRef& other) JUC_EXCLUDES(mutex_);
  Chosen choose_of_two(Input& input, Stage& delivered) JUC_REQUIRES(mutex_);
  Chosen choose_between(Stage* first, Stage* second) const;
  Input& partner_of(const Input& input) const { return inputs_[&input == inputs_.data() ? 1 : 0]; }
  Stage* keep_if_done(Input& input) JUC_REQUIRES(mutex_);
  Chosen choose() JUC_EXCLUDES(mutex_);
  bool calls_function(Chosen ready) const;
  void compute(Call& call);
  bool follow_returned_stage(Call& call) JUC_EXCLUDES(mutex_);
  Task make_task();
  void hand_to(Executor& executor, Task task, Stage* serving);
  void run_task() JUC_EXCLUDES(mutex_);
  void let_go_of_sources(std::span<StageRef> kept = {}) JUC_EXCLUDES(mutex_);
  void leave_sources() final JUC_EXCLUDES(mutex_);
  StageRef pin_source(const Input& input) JUC_EXCLUDES(mutex_);
  void run_if_queued(std::vector<StageRef>& sources) final;

  const std::span<Input> inputs_;
  Ref<Anchor> executor_;  // until it is claimed
  Rules rules_;
  bool is_claimed_ JUC_GUARDED_BY(mutex_) = false;
  bool has_let_go_ JUC_GUARDED_BY(mutex_) = false;  // of its sources
  enum Queued : std::uint8_t { kNotQueued, kQueued, kQueuedInSharedPool };
  Atomic<Queued> queued_{kNotQueued};
};

// A step with this many sources.
template <std::size_t kSources>
class StepOf : public Step {
 protected:
  explicit StepOf(Rules rules) : Step(rules, own_inputs_) {}

 private:
  std::array<Input, kSources> own_inputs_;
};

}  // namespace juc::detail
