// A run's threads: who they are, and what they wait for.
#include "runner/run.hpp"
#include "runner/traits.hpp"

namespace poolprobe::runner {
namespace {

constexpr std::size_t kMostLiveThreads = 2000;

}  // namespace

Actor& Run::self() {
  // A thread that the pool made without the scenario's factory.
  if (environment_.actor() == nullptr) become_unlisted("a thread of the pool");
  return *environment_.actor();
}

void Run::become_unlisted(const std::string& name) {
  become(*with_records([&](Records& all, auto&) { return &all.actors.emplace_back(name); }));
}

// juc's shared scheduler would outlive the run, and with it the explorer's threads.
void Run::make_stage_scheduler() {
  const auto factory = [this](juc::Task loop) {
    return juc::ThreadSpec{.name = "timer", .body = [this, loop = std::move(loop)]() mutable {
                             become_unlisted("timer");
                             loop();
                           }};
  };
  stage_scheduler_ = std::make_unique<juc::ScheduledThreadPoolExecutor>(
      juc::ScheduledPoolOptions{.thread_factory = factory});
  stage_scheduler_->set_remove_on_cancel_policy(true);
}

std::shared_ptr<Actor> Run::enlist(const std::string& name, bool is_worker) {
  std::unique_lock lock(mutex_);
  if (records_.live_threads.size() >= kMostLiveThreads) {
    lock.unlock();
    fail("the scenario needs more than the limit of 2,000 live threads");
  }
  Actor& actor = records_.actors.emplace_back(name);
  records_.latest_actor_named[name] = &actor;
  records_.live_workers += is_worker ? 1 : 0;
  return {&actor, [this, is_worker, live = records_.live_threads.insert(name)](Actor* ended) {
            std::optional<juc::Thread> handle;  // a thread keeps its stack until this is dropped
            const std::lock_guard lock_at_end(mutex_);
            handle.swap(ended->thread);
            records_.live_threads.erase(live);
            records_.live_workers -= is_worker ? 1 : 0;
          }};
}

void Run::become(Actor& actor) {
  environment_.actor() = &actor;
  const juc::Thread thread = juc::Thread::current();
  const bool was_interrupted = with_records([&](Records&, auto&) {
    actor.thread = thread;
    return actor.interrupt_on_start;
  });
  if (was_interrupted) thread.interrupt();
}

void Run::spawn(const std::string& name, std::function<void()> body) {
  juc::Thread::start(
      {.name = name,
       .body =
           [this, actor = enlist(name, /*is_worker=*/false), body = std::move(body)] {
             become(*actor);
             body();
           },
       .uncaught_exception_handler =
           [this](const juc::Thread&, const std::exception_ptr& exception) {
             record_uncaught(exception);
           }});
}

void Run::record_uncaught(const std::exception_ptr& exception) {
  end_if_short_of_threads(exception);
  Json entry;
  entry["thread"] = self().name;
  entry["exception"] = describe_exception(exception);
  const std::lock_guard lock(mutex_);
  records_.uncaught.push_back(std::move(entry));
}

void Run::end_if_short_of_threads(const std::exception_ptr& exception) {
  if (!is_refused_thread(exception)) return;
  if (with_records([](Records& all, auto&) { return all.failed_a_start_on_purpose; })) return;
  environment_.abort("short_of_threads",
                     "the subject was refused a thread: " + juc::message_of(exception));
}

bool Run::main_is_in_a_step() {
  const std::lock_guard lock(mutex_);
  return main_ != nullptr && main_->activity.step != nullptr;
}

bool Run::expects_time_to_help() {
  constexpr std::chrono::milliseconds kOverdue{-ScenarioClock::kOverdue};
  if (with_records([](Records&, auto& clock) { return clock.has_waits(); })) return true;
  if (has_stage_timer_to_come(*this)) return true;
  const auto timers = with_records([](Records& records, auto&) { return records.timers; });
  return std::ranges::any_of(timers, [&](const Timer& timer) {
    Pool& pool = timer.pool->pool();
    if (pool.get("is_terminated") == 1) return false;
    // A cancelled timer still holds up termination until it is due.
    if (timer.future->state() != Future::State::kPending) {
      if (pool.get("is_shutdown") != 1) return false;
    }
    try {
      return timer.future->delay() > kOverdue;
    } catch (const Unsupported&) {
      return true;
    }
  });
}

std::string Run::describe_waits() {
  const std::lock_guard lock(mutex_);
  std::string waits;
  for (const Actor& actor : records_.actors) {
    if (actor.activity.step == nullptr) continue;
    waits += (waits.empty() ? "" : "; ") + actor.name + ' ' +
             traits::wait_in(*actor.activity.step) + ' ' + actor.activity.place;
  }
  return waits;
}

}  // namespace poolprobe::runner
