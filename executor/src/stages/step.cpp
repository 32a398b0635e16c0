#include "juc/detail/step.hpp"

#include <algorithm>
#include <ranges>

#include "juc/detail/cleanup.hpp"
#include "os/assert.hpp"
#include "os/mutex_lock.hpp"
#include "stages/nesting.hpp"
#include "stages/shared_pools.hpp"
#include "threads/last_resort.hpp"

namespace juc::detail {

// The function of an async step's task. If it is dropped without running, the step stays pending,
// as in Java.
struct Step::Runner {
  using juc_moves_as_bytes = Runner;

  Runner(Ref<Step> to_run, Label its_label) : step(std::move(to_run)), label(its_label) {}
  Runner(Runner&&) = default;

  ~Runner() {
    if (!step || !take()) return;
    step->is_owned_by_a_link_.store(false);
    step->drop_function();
    step->let_go_of_sources();
  }

  void operator()() const {
    if (take()) step->run_task();
  }

  // Only in the shared pool can another thread take it too.
  bool take() const {
    Atomic<Queued>& queued = step->queued_;
    const Queued seen = queued.load();
    if (seen == kQueuedInSharedPool) return queued.exchange(kNotQueued) != kNotQueued;
    if (seen == kQueued) queued.store(kNotQueued, std::memory_order_relaxed);
    return seen == kQueued;
  }

  Label juc_label() const { return label; }
  Abandonable* juc_stage() const { return step.get(); }

  Ref<Step> step;
  Label label;
};

void Step::start(std::span<Stage* const> sources, Executor* executor) {
  JUC_ASSERT(sources.size() == inputs_.size());
  if (const Chosen ready = find_ready(sources); ready.first != nullptr)
    return start_ready(ready, executor);
  if (executor != nullptr) executor_ = executor->juc_anchor();
  if (sources.size() > 1) return wait_for(sources);
  if (!start_if_pending(*sources[0])) {
    executor_ = {};
    start_ready({sources[0], sources[0]}, executor);
  }
}

Step::Chosen Step::find_ready(std::span<Stage* const> sources) const {
  if (rules_.sources == Rules::kAll) {
    const bool are_done = std::ranges::all_of(sources, &Stage::is_done);
    return are_done ? Chosen{sources.front(), sources.back()} : Chosen{};
  }
  const auto done = std::ranges::find_if(sources, &Stage::is_done);
  return done != sources.end() ? Chosen{*done, *done} : Chosen{};
}

void Step::wait_for(std::span<Stage* const> sources) {
  retain_before_sharing(static_cast<std::uint32_t>(sources.size()));
  for (std::size_t i = 0; i < sources.size(); ++i) {
    inputs_[i].source = sources[i];
    inputs_[i].target = this;
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (sources[i]->attach(inputs_[i])) continue;
    const Links none = deliver(inputs_[i], nullptr);
    JUC_ASSERT(none.empty());  // nobody has a handle to this step yet
    release();
  }
  if (rules_.sources == Rules::kAll) return;
  // An earlier source may have been delivered before a later link was there to be taken out.
  const bool was_claimed = [this] {
    const MutexLock lock(mutex_);
    return is_claimed_;
  }();
  if (was_claimed) leave_sources();
}

bool Step::start_if_pending(Stage& source) {
  inputs_[0].source = &source;
  inputs_[0].target = this;
  is_owned_by_a_link_.store(true, std::memory_order_relaxed);
  retain_before_sharing();
  if (source.attach(inputs_[0])) return true;
  inputs_[0].source = nullptr;
  is_owned_by_a_link_.store(false, std::memory_order_relaxed);
  release();
  return false;
}

void Step::start_ready(Chosen ready, Executor* executor) {
  if (executor == nullptr ||
      (!calls_function(ready) && (rules_.detour & Rules::kIfReadyAtOnce) == 0)) {
    Call call{*ready.first, *ready.second, nullptr};
    compute(call);
    if (!call.returned || !follow_returned_stage(call))
      finish_before_sharing(std::move(call.outcome));
    return;
  }
  inputs_.front().kept = StageRef(*ready.first);
  if (ready.second != ready.first || rules_.sources == Rules::kAll)
    inputs_.back().kept = StageRef(*ready.second);
  const std::exception_ptr refusal =
      exception_from([&] { hand_to(*executor, make_task(), nullptr); });
  if (refusal) complete({.failure = wrapped(refusal)});
}

void Step::start_on(Executor& executor) { hand_to(executor, make_task(), nullptr); }

Links Step::deliver(Input& input, Stage* serving) {
  if (inputs_.size() == 1 && !executor_) {  // nothing to decide, and no source to keep
    Call call{*input.source, *input.source, serving};
    compute(call);
    return conclude(call);
  }
  StageRef other;
  const Chosen ready = claim(input, other);
  if (ready.first == nullptr) return {};
  const Ref<Anchor> executor = std::move(executor_);
  if (executor && status() == kPending &&
      (calls_function(ready) || (rules_.detour & Rules::kIfReadyLater) != 0)) {
    return dispatch(*executor, serving);
  }
  Call call{*ready.first, *ready.second, serving};
  compute(call);
  if (executor) {
    let_go_of_sources();
  } else if (rules_.sources != Rules::kAll) {
    leave_sources();
  }
  return conclude(call);
}

bool Step::is_out_of_reach() const {
  return is_owned_by_a_link_.load(std::memory_order_relaxed) && has_one_reference();
}

// Chooses nothing unless this delivery is the one that claims the step. An async step keeps its
// sources; for a plain one, `other` keeps the one that is not being delivered.
Step::Chosen Step::claim(Input& input, StageRef& other) {
  if (is_out_of_reach()) {
    input.kept = StageRef(*std::exchange(input.source, nullptr));
    return {input.kept.get(), input.kept.get()};
  }
  const MutexLock lock(mutex_);
  Stage& source = *std::exchange(input.source, nullptr);
  Chosen chosen;
  if (!is_claimed_) {
    const bool has_a_pair = inputs_.size() == 2 && rules_.sources != Rules::kAny;
    chosen = has_a_pair ? choose_of_two(input, source) : Chosen{&source, &source};
    is_claimed_ = chosen.first != nullptr;
    has_let_go_ = is_claimed_ && !executor_;
    if (has_let_go_ && has_a_pair) other = std::move(partner_of(input).kept);
  }
  // For the delivery of the other source, or for an async step, which chooses again when it runs.
  if (!has_let_go_ && !input.kept) input.kept = StageRef(source);
  return chosen;
}

// Nothing, if both are needed and the other is pending.
Step::Chosen Step::choose_of_two(Input& input, Stage& delivered) {
  Stage* const partner = keep_if_done(partner_of(input));
  return &input == inputs_.data() ? choose_between(&delivered, partner)
                                  : choose_between(partner, &delivered);
}

// Each is null unless it is done.
Step::Chosen Step::choose_between(Stage* first, Stage* second) const {
  if (rules_.sources != Rules::kAll)
    return first != nullptr ? Chosen{first, first} : Chosen{second, second};
  return first != nullptr && second != nullptr ? Chosen{first, second} : Chosen{};
}

// The source may be done although its link has not been delivered yet.
Stage* Step::keep_if_done(Input& input) {
  if (!input.kept && input.source != nullptr && input.source->status() != kPending)
    input.kept = StageRef(*input.source);
  return input.kept.get();
}

// For an async step that is about to run. By now the first of either may be done too.
Step::Chosen Step::choose() {
  if (inputs_.size() <= 1) {
    Stage* only = inputs_.empty() ? this : inputs_[0].kept.get();
    return {only, only};
  }
  const MutexLock lock(mutex_);
  return choose_between(keep_if_done(inputs_[0]), keep_if_done(inputs_[1]));
}

bool Step::calls_function(Chosen ready) const {
  const bool has_failed = ready.first->status() == kFailed || ready.second->status() == kFailed;
  return rules_.trigger == Rules::kAlways ||
         rules_.trigger == (has_failed ? Rules::kOnFailure : Rules::kOnSuccess);
}

// Fills in the call's outcome or its returned stage, unless the step is done already.
[[gnu::always_inline]] inline void Step::compute(Call& call) {
  const Cleanup however_it_ends([this] { drop_function(); });
  if (status() != kPending) return;
  const bool is_called = calls_function({&call.first, &call.second});
  std::exception_ptr thrown;
  if (is_called) {
    Cleanup if_the_thread_is_ended([this] { complete({.failure = wrapped(thread_was_ended())}); });
    thrown = exception_from([&] { this->call(call); });
    if_the_thread_is_ended.dismiss();
  }
  if (is_called && rules_.result != Rules::kTheSources && !thrown) [[likely]] {
    return;
  }
  Stage& source = call.first.status() == kFailed ? call.first : call.second;
  const bool source_wins = !thrown || (rules_.result == Rules::kTheSources && source.failure());
  call.outcome = source_wins ? source.passed_on() : Outcome{.failure = wrapped(thrown)};
}

// The function has returned a stage, whose outcome is to be this one's. False if that is known
// already, and is now the call's.
bool Step::follow_returned_stage(Call& call) {
  Input& input = inputs_[0];
  if (!call.returned->is_done()) {
    rules_ = {.trigger = Rules::kNoFunction};
    {
      const MutexLock lock(mutex_);
      input.source = call.returned.get();
      input.target = this;
    }
    retain();
    if (call.returned->attach(input)) {
      if (is_done()) leave_sources();  // it was completed from outside before the link was there
      return true;
    }
    {
      const MutexLock lock(mutex_);
      input.source = nullptr;
    }
    release();
  }
  const bool holds_its_value = call.returned->outcome_.value != nullptr;
  call.outcome =
      holds_its_value ? Outcome{.holder = std::move(call.returned)} : call.returned->passed_on();
  return false;
}

[[gnu::always_inline]] inline Links Step::conclude(Call& call) {
  if (call.returned && follow_returned_stage(call)) return {};
  if (is_out_of_reach()) {
    mutex_.assume_held();  // no other thread can reach it before it is done
    return finish_and_take_links(call.outcome);
  }
  const MutexLock lock(mutex_);
  return finish_and_take_links(call.outcome);
}

[[gnu::always_inline]] inline Links Step::finish_and_take_links(Outcome& outcome) {
  if (inputs_.size() == 1) inputs_[0].source = nullptr;
  const Links links = std::exchange(links_, {});
  may_have_links_.store(false, std::memory_order_relaxed);
  finish(outcome);
  return links;
}

Links Step::dispatch(Anchor& executor, Stage* serving) {
  const std::exception_ptr refusal = exception_from([&] {
    Task task = make_task();
    const Anchor::Visit visit(executor);
    hand_to(visit.executor(), std::move(task), serving);
  });
  if (!refusal) return {};
  Outcome outcome{.failure = wrapped(refusal)};
  const MutexLock lock(mutex_);
  return finish_and_take_links(outcome);
}

Task Step::make_task() {
  const Label its_label = label();
  queued_.store(kQueued, std::memory_order_release);
  if (inputs_.empty() || is_out_of_reach()) {
    retain_before_sharing();
  } else {
    retain();
  }
  return Runner(Ref<Step>::adopt(this), its_label);
}

void Step::hand_to(Executor& executor, Task task, Stage* serving) {
  if (is_plain_shared_pool(executor)) queued_.store(kQueuedInSharedPool, std::memory_order_release);
  const Nesting nesting(this, serving);
  executor.execute(std::move(task));
}

void Step::run_if_queued(std::vector<StageRef>& sources) {
  if (Queued expected = kQueuedInSharedPool; queued_.compare_exchange_strong(expected, kNotQueued))
    return run_task();
  // With a choice of sources, the one that this thread ran might be the slow one.
  if (status() != kPending || (inputs_.size() > 1 && rules_.sources != Rules::kAll)) return;
  for (const Input& input : std::views::reverse(inputs_)) {
    if (StageRef source = pin_source(input)) sources.push_back(std::move(source));
  }
}

void Step::run_task() {
  const Chosen ready = choose();
  Call call{*ready.first, *ready.second, nullptr};
  compute(call);
  std::array<StageRef, 2> sources;
  let_go_of_sources(sources);
  if (call.returned && follow_returned_stage(call)) return;
  if (is_out_of_reach()) {
    mutex_.assume_held();  // no other thread can reach it before it is done
    finish(call.outcome);
  } else {
    const MutexLock lock(mutex_);
    finish(call.outcome);
  }
  if (Nesting::taker_of_links(*this) == nullptr) {
    for (const StageRef& source : std::views::reverse(sources)) {
      if (source) source->serve();
    }
  }
  serve_unless_nested();
}

// `kept` gets the first few of them, which would otherwise be released here.
void Step::let_go_of_sources(std::span<StageRef> kept) {
  if (inputs_.size() > 1) leave_sources();
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    StageRef source;
    if (inputs_.size() == 1) {
      source = std::move(inputs_[i].kept);  // no other delivery can come
    } else {
      const MutexLock lock(mutex_);
      has_let_go_ = true;
      source = std::move(inputs_[i].kept);
    }
    if (i < kept.size()) kept[i] = std::move(source);
  }
}

// Null unless the source is pending: one that is done will deliver the link, and one that is dying
// will drop it. One that has no handle can get no more links, so it collects nothing.
StageRef Step::pin_source(const Input& input) {
  const MutexLock lock(mutex_);
  return input.source != nullptr && input.source->status() == kPending ? input.source->pin()
                                                                       : StageRef();
}

void Step::leave_sources() {
  for (Input& input : inputs_) {
    const StageRef source = pin_source(input);
    if (!source || !source->detach(input)) continue;
    {
      const MutexLock lock(mutex_);
      input.source = nullptr;
    }
    release();  // the link's; the caller has another
  }
}

}  // namespace juc::detail
