// The steps that hand a pool work, or act on futures.
#include "runner/step_call.hpp"

namespace poolprobe::runner {
namespace {

// Makes the call that offers the step's task, and keeps the accounts.
template <class Offer>
auto offering(const StepCall& call, Offer offer) {
  call.note(Fate::kOffered);
  try {
    return offer();
  } catch (const juc::RejectedExecutionException&) {
    // A task that ran on the caller may have thrown this itself.
    call.note(call.run.scenario().at("tasks").contains(call.task()) &&
                      call.run.slot_of(call.step).settings().value("policy", "abort") != "abort"
                  ? Fate::kMayBeDropped
                  : Fate::kEnded);
    throw;
  } catch (...) {
    call.note(Fate::kMayBeDropped);
    throw;
  }
}

Json execute_step(const StepCall& call) {
  if (call.flag("future")) {
    call.note(Fate::kUnaccountable);
    call.pool().execute_future(*call.future());
  } else {
    offering(call, [&] { call.pool().execute(call.job()); });
  }
  return kOk;
}

template <FuturePtr (Pool::*submit)(Job)>
Json submit_step(const StepCall& call) {
  call.run.remember_future(call.task(),
                           offering(call, [&] { return (call.pool().*submit)(call.job()); }));
  return kOk;
}

// The step's job, wrapped so that the scenario's clock knows when each run is due.
Job timed_job(const StepCall& call, const std::shared_ptr<ScenarioClock::Deadline>& next_run) {
  Run& run = call.run;
  const double delay = call.step.at("delay_ms").get<double>();
  const double period = call.step.value("period_ms", 0.0);
  const bool at_fixed_rate = call.text("do") == "schedule_at_fixed_rate";
  const ThreadTime& submitter = run.self().time;
  *next_run = run.with_records([&](Records&, ScenarioClock& clock) {
    if (at_fixed_rate) clock.begin_series(delay, period);
    return clock.add_timer(submitter, delay);
  });
  Job job = call.job();
  job.body = [&run, next_run, period, at_fixed_rate, body = std::move(job.body)] {
    ThreadTime& thread = run.self().time;
    run.with_records([&](Records&, ScenarioClock& clock) { clock.timer_fired(thread, *next_run); });
    std::string value = body();
    run.with_records([&](Records&, ScenarioClock& clock) {
      *next_run = at_fixed_rate ? clock.add_timer_after(*next_run, period)
                                : clock.add_timer(thread, period);
    });
    return value;
  };
  return job;
}

template <class Schedule>
Json start_timer(const StepCall& call, Schedule schedule) {
  const auto next_run = std::make_shared<ScenarioClock::Deadline>();
  const Timer timer{schedule(timed_job(call, next_run)), &call.run.slot_of(call.step), next_run};
  call.run.with_records([&](Records& all, auto&) { all.timers.push_back(timer); });
  call.run.remember_future(call.task(), timer.future);
  return kOk;
}

Json schedule_step(const StepCall& call) {
  return start_timer(call, [&](const Job& job) {
    return offering(call, [&] { return call.pool().schedule(job, call.duration("delay_ms")); });
  });
}

template <FuturePtr (Pool::*schedule)(Job, juc::Duration, juc::Duration)>
Json periodic_step(const StepCall& call) {
  call.note(Fate::kUnaccountable);
  return start_timer(call, [&](const Job& job) {
    return (call.pool().*schedule)(job, call.duration("delay_ms"), call.duration("period_ms"));
  });
}

Json get_delay_step(const StepCall& call) {
  const FuturePtr future = call.future();
  const ThreadTime& reader = call.run.self().time;
  const bool is_timer = call.run.with_records([&](Records& records, ScenarioClock& clock) {
    const auto timer = std::find_if(records.timers.rbegin(), records.timers.rend(),
                                    [&](const Timer& each) { return each.future == future; });
    if (timer != records.timers.rend()) clock.timer_read(reader, *timer->next_run);
    return timer != records.timers.rend();
  });
  if (!is_timer) call.run.fail("the future of " + call.task() + " is not from a schedule step");
  const std::int64_t left = future->delay().nanos();
  return left <= 0 ? 0 : (left - 1) / call.duration("unit_ms").nanos() + 1;
}

std::vector<Job> jobs_of(const StepCall& call) {
  std::vector<Job> jobs;
  for (const Json& task : call.step.at("tasks")) {
    // Each is either run or cancelled, and may not even be submitted.
    call.run.environment().note(Fate::kOffered, task);
    call.run.environment().note(Fate::kMayBeDropped, task);
    jobs.push_back(call.run.job(task));
  }
  return jobs;
}

Json invoke_all_step(const StepCall& call) {
  Json states = Json::array();
  for (const FuturePtr& future : call.pool().invoke_all(jobs_of(call), call.timeout())) {
    call.run.remember_future(call.step.at("tasks").at(states.size()), future);
    states.push_back(state_name(*future));
  }
  return states;
}

Json invoke_any_step(const StepCall& call) {
  return call.pool().invoke_any(jobs_of(call), call.timeout());
}

Json make_future_step(const StepCall& call) {
  const auto done = [&run = call.run, task = call.task()] {
    Scope scope;
    run.run_hooks("done", nullptr, &task, scope);
  };
  call.run.remember_future(call.task(), call.pool().make_future(call.job(), done));
  return kOk;
}

Json run_here_step(const StepCall& call) {
  call.note(Fate::kUnaccountable);
  if (call.flag("future")) {
    call.future()->run();
  } else {
    call.job()();
  }
  return kOk;
}

Json get_step(const StepCall& call) {
  const std::optional<std::string> value = call.future()->get(call.timeout());
  return value ? Json(*value) : Json();
}

Json cancel_step(const StepCall& call) {
  const bool cancelled = call.future()->cancel(call.flag("interrupt"));
  if (cancelled) call.note(Fate::kCancelled);
  return cancelled;
}

Json completed_task(const StepCall& call, Timeout timeout) {
  const std::optional<JobId> job = call.pool().completion_poll(timeout);
  return job ? Json(call.run.name_of(*job)) : Json();
}

}  // namespace

StepTable work_steps() {
  using Call = const StepCall&;
  return {
      {"execute", execute_step},
      {"submit", submit_step<&Pool::submit>},
      {"schedule", schedule_step},
      {"schedule_at_fixed_rate", periodic_step<&Pool::schedule_at_fixed_rate>},
      {"schedule_with_fixed_delay", periodic_step<&Pool::schedule_with_fixed_delay>},
      {"get_delay", get_delay_step},
      {"invoke_all", invoke_all_step},
      {"invoke_any", invoke_any_step},
      {"make_future", make_future_step},
      {"run", run_here_step},
      {"get", get_step},
      {"cancel", cancel_step},
      {"completion_submit", submit_step<&Pool::completion_submit>},
      {"completion_take", [](Call call) { return completed_task(call, juc::Duration::forever()); }},
      {"completion_poll", [](Call call) { return completed_task(call, call.timeout()); }},
  };
}

}  // namespace poolprobe::runner
