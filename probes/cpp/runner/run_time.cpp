// How a run keeps its scenario's clock.
#include "runner/run.hpp"
#include "runner/traits.hpp"

namespace poolprobe::runner {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

// Calls `action` when it is destroyed.
template <class Action>
auto on_exit(Action action) {
  return std::shared_ptr<void>(nullptr, [action](void*) { action(); });
}

}  // namespace

void Run::end_if_void() {
  const auto reason =
      with_records([](Records&, ScenarioClock& clock) { return clock.void_reason(); });
  if (reason && !frozen_) environment_.abort("void", *reason);
}

void Run::advance_clock(Actor& actor) {
  with_records([&](Records&, ScenarioClock& clock) {
    ++progress_;
    clock.advance(actor.time);
  });
  end_if_void();
}

bool Run::clock_awaits_settling() {
  return with_records([](Records&, ScenarioClock& clock) { return clock.awaits_settling(); });
}

void Run::note_settled(std::uint64_t at_progress) {
  with_records([&](Records& records, ScenarioClock& clock) {
    if (progress_ != at_progress) return;
    clock.note_settled();
    clock.give_turn(records.live_workers > 0);
  });
  end_if_void();
}

// Tells the clock of the step's timeouts.
Json Run::perform_timed(const Json& step, Scope& scope) {
  const double length = step.value("timeout_ms", 0.0);
  if (length <= 0) return perform(*this, step, scope);
  ThreadTime& thread = self().time;
  std::vector<ScenarioClock::Deadline> deadlines;
  with_records([&](Records&, ScenarioClock& clock) {
    for (int nth = 1; nth <= traits::timeouts_of(step); ++nth)
      deadlines.push_back(clock.begin_timeout(thread, nth * length));
  });
  const auto end_timeouts = on_exit([&] {
    const std::lock_guard lock(mutex_);
    for (const ScenarioClock::Deadline deadline : deadlines) clock_.end_timeout(thread, deadline);
  });
  return perform(*this, step, scope);
}

void Run::sleep(juc::Duration length) {
  if (length <= juc::Duration() || !environment_.sleeps_take_turns())
    return juc::this_thread::sleep(length);
  ThreadTime& thread = self().time;
  juc::CountDownLatch turn(1);
  const ScenarioClock::SleepId id = with_records([&](Records&, ScenarioClock& clock) {
    return clock.begin_sleep(thread, length.as<Milliseconds>().count());
  });
  const auto end_sleep = on_exit([&] {
    const std::lock_guard lock(mutex_);
    clock_.end_sleep(thread, id);
  });
  // Again if the clock was put back meanwhile.
  const auto time_left = [&] {
    return with_records([&](Records&, auto& clock) { return clock.time_left(id); });
  };
  for (double left = time_left(); left > 0; left = time_left())
    juc::this_thread::sleep(Milliseconds(left));
  with_records([&](Records&, ScenarioClock& clock) {
    clock.await_turn(id, [&turn] { turn.count_down(); });
  });
  environment_.sleeper_awaits_turn();
  turn.await();
}

}  // namespace poolprobe::runner
