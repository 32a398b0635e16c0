// The steps that configure or stop a pool, or act on its queue.
#include <limits>

#include "runner/step_call.hpp"

namespace poolprobe::runner {
namespace {

// The names of tasks that have left the pool without running.
Json handed_back(const StepCall& call, const std::vector<JobId>& jobs) {
  for (const JobId job : jobs) call.run.environment().note(Fate::kEnded, call.run.name_of(job));
  return call.run.names_of(jobs);
}

template <void (Pool::*method)()>
Json plain_step(const StepCall& call) {
  (call.pool().*method)();
  return kOk;
}

Json stop_gracefully_step(const StepCall& call) {
  const Pool::Stopped stopped = call.pool().stop_gracefully(call.duration("timeout_ms"));
  Json result;
  result["terminated"] = stopped.terminated;
  result["never_started"] = handed_back(call, stopped.never_started);
  return result;
}

Json set_step(const StepCall& call) {
  for (const auto& [key, value] : call.step.get_ref<const Json::object_t&>()) {
    if (key == "policy") {
      call.pool().set_policy(value);
    } else if (key == "factory") {
      call.pool().set_factory(call.run.slot_of(call.step).factory_named(value));
    } else if (value.is_boolean()) {
      call.pool().set(key, value.get<bool>() ? 1 : 0);
    } else if (value.is_number()) {
      call.pool().set(key, value.get<std::int64_t>());
    }
  }
  return kOk;
}

template <bool (Pool::*remove)(JobId, Future*)>
Json remove_step(const StepCall& call) {
  const FuturePtr future = call.flag("future") ? call.future() : nullptr;
  const bool removed = (call.pool().*remove)(call.run.id_of(call.task()), future.get());
  if (removed) call.note(Fate::kEnded);
  return removed;
}

bool offer_to_queue(const StepCall& call, Timeout timeout) {
  call.note(Fate::kOffered);
  call.note(Fate::kMayBeDropped);  // it may be refused, or wait for ever
  return call.pool().offer(call.job(), timeout);
}

Json put_step(const StepCall& call) {
  offer_to_queue(call, juc::Duration::forever());
  return kOk;
}

Json requeue_step(const StepCall& call) {
  const bool taken = (*call.scope.requeue)(call.timeout());
  return call.timeout() ? Json(taken) : Json(kOk);
}

Json take_from_queue(const StepCall& call, Timeout timeout) {
  const std::optional<JobId> job = call.pool().poll(timeout);
  return job ? handed_back(call, {*job}).front() : Json();
}

Json peek_step(const StepCall& call) {
  const auto head = call.pool().queued(1);
  if (!head) throw Unsupported("queue to look at");
  return head->empty() ? Json() : Json(call.run.name_of(head->front()));
}

Json drain_step(const StepCall& call) {
  const int limit = call.step.value("limit", std::numeric_limits<int>::max());
  return handed_back(call, call.pool().drain(static_cast<std::size_t>(std::max(limit, 0))));
}

}  // namespace

StepTable management_steps() {
  using Call = const StepCall&;
  return {
      {"shutdown", plain_step<&Pool::shutdown>},
      {"shutdown_now", [](Call call) { return handed_back(call, call.pool().shutdown_now()); }},
      {"await_termination",
       [](Call call) { return Json(call.pool().await_termination(call.duration("timeout_ms"))); }},
      {"stop_gracefully", stop_gracefully_step},
      {"cancel_returned",
       [](Call call) { return Json(call.pool().cancel_returned(call.flag("interrupt"))); }},
      {"run_returned", plain_step<&Pool::run_returned>},
      {"prestart_core_thread", [](Call call) { return Json(call.pool().prestart_core_thread()); }},
      {"prestart_all_core_threads",
       [](Call call) { return Json(call.pool().prestart_all_core_threads()); }},
      {"set", set_step},
      {"remove", remove_step<&Pool::remove>},
      {"queue_remove", remove_step<&Pool::queue_remove>},
      {"purge", plain_step<&Pool::purge>},
      {"enqueue", [](Call call) { return Json(offer_to_queue(call, call.timeout())); }},
      {"put", put_step},
      {"requeue", requeue_step},
      {"take", [](Call call) { return take_from_queue(call, juc::Duration::forever()); }},
      {"poll", [](Call call) { return take_from_queue(call, call.timeout()); }},
      {"peek", peek_step},
      {"drain", drain_step},
      {"observe",
       [](Call call) {
         return observe(call.run, call.run.slot_of(call.step), call.step.at("of"));
       }},
  };
}

}  // namespace poolprobe::runner
