// The steps that touch no pool: threads, gates, semaphores, interrupts and exceptions.
#include "runner/step_call.hpp"

namespace poolprobe::runner {
namespace {

Json await_step(const StepCall& call) {
  juc::CountDownLatch& gate = call.run.gate(call.text("gate"));
  const auto promise =
      call.run.environment().promise_to_wait([&gate, thread = juc::Thread::current()] {
        return gate.get_count() > 0 && !thread.is_interrupted();
      });
  if (call.flag("interruptible")) {
    gate.await();
  } else {
    gate.await_uninterruptibly();
  }
  return kOk;
}

Json open_step(const StepCall& call) {
  call.run.gate(call.text("gate")).count_down();
  return kOk;
}

Json acquire_step(const StepCall& call) {
  juc::Semaphore& semaphore = call.run.semaphores().at(call.text("semaphore"));
  if (call.timeout()) return semaphore.try_acquire(*call.timeout());
  semaphore.acquire();
  return kOk;
}

Json release_step(const StepCall& call) {
  call.run.semaphores().at(call.text("semaphore")).release();
  return kOk;
}

Json sleep_step(const StepCall& call) {
  call.run.sleep(call.duration("ms"));
  return kOk;
}

Json throw_step(const StepCall& call) {
  const std::string& message = call.text("message");
  if (call.text("type") == "cancellation") throw Thrown<juc::CancellationException>(message);
  if (call.text("type") == "interrupted") throw Thrown<juc::InterruptedException>(message);
  throw Thrown<juc::IllegalStateException>(message);
}

Json spawn_step(const StepCall& call) {
  call.run.spawn(call.text("thread"),
                 [&run = call.run, &steps = call.step.at("steps"), repeats = call.scope.repeats] {
                   Scope scope{.place = "in its own steps", .repeats = repeats};
                   run.run_steps(steps, scope);
                 });
  return kOk;
}

Json race_step(const StepCall& call) {
  Run& run = call.run;
  const Json& branches = call.step.at("branches");
  for (const Json& branch : branches) {
    const int number = run.with_records([](Records& all, auto&) { return ++all.race_threads; });
    run.spawn("race-" + std::to_string(number), [&run, &branch, runners = branches.size()] {
      run.environment().wait_at_start_line(runners);
      Scope scope{.place = "in its branch"};
      run.run_steps(branch, scope);
    });
  }
  run.environment().race_begins();
  return kOk;
}

Json interrupt_step(const StepCall& call) {
  if (!call.step.contains("thread")) {
    juc::this_thread::interrupt();
    return kOk;
  }
  const std::string& name = call.text("thread");
  std::optional<juc::Thread> thread;
  const bool is_known = call.run.with_records([&](Records& records, auto&) {
    const auto found = records.latest_actor_named.find(name);
    if (found == records.latest_actor_named.end()) return false;
    thread = found->second->thread;
    found->second->interrupt_on_start = !thread;
    return true;
  });
  if (!is_known && !call.run.slots().at("").is_connected("new_thread")) {
    throw Unsupported("thread factory, so its workers have no names");
  }
  if (!is_known) call.run.fail("there is no thread named " + name + " yet");
  if (thread) thread->interrupt();
  return kOk;
}

Json set_local_step(const StepCall& call) {
  call.run.self().local = call.step.value("value", Json());
  return kOk;
}

template <auto verdict>
Json end_hooks_step(const StepCall& call) {
  if (verdict == Scope::kFailStart)
    call.run.with_records([](Records& all, auto&) { all.failed_a_start_on_purpose = true; });
  call.scope.verdict = verdict;
  return kOk;
}

}  // namespace

StepTable thread_steps() {
  using Call = const StepCall&;
  return {
      {"await", await_step},
      {"open", open_step},
      {"acquire", acquire_step},
      {"release", release_step},
      {"sleep", sleep_step},
      {"throw", throw_step},
      {"spawn", spawn_step},
      {"race", race_step},
      {"interrupt", interrupt_step},
      {"is_interrupted", [](Call) { return Json(juc::this_thread::is_interrupted()); }},
      {"clear_interrupt", [](Call) { return Json(juc::this_thread::interrupted()); }},
      {"set_local", set_local_step},
      {"get_local", [](Call call) { return call.run.self().local; }},
      {"remove_local", set_local_step},
      {"refuse", end_hooks_step<Scope::kRefused>},
      {"fail_start", end_hooks_step<Scope::kFailStart>},
  };
}

}  // namespace poolprobe::runner
