// What a pool does when its adapter leaves a method out.
#include "runner/adapter.hpp"

namespace poolprobe::runner {

std::optional<std::int64_t> Pool::get(const std::string&) { return std::nullopt; }
std::optional<std::vector<JobId>> Pool::queued(std::size_t) { return std::nullopt; }

// NOLINTBEGIN(performance-unnecessary-value-param): overrides keep these arguments.
void Pool::set(const std::string& key, std::int64_t) { throw Unsupported("way to set " + key); }
bool Future::cancel(bool) { throw Unsupported("way to cancel a future"); }
void Future::run() { throw Unsupported("way to run a future by hand"); }
juc::Duration Future::delay() { throw Unsupported("get_delay"); }
std::vector<JobId> Pool::shutdown_now() { throw Unsupported("shutdown_now"); }
bool Pool::await_termination(juc::Duration) { throw Unsupported("await_termination"); }
Pool::Stopped Pool::stop_gracefully(juc::Duration) { throw Unsupported("stop_gracefully"); }
int Pool::cancel_returned(bool) { throw Unsupported("way to cancel returned tasks"); }
void Pool::run_returned() { throw Unsupported("way to run returned tasks"); }
FuturePtr Pool::submit(Job) { throw Unsupported("submit"); }
FuturePtr Pool::make_future(Job, std::function<void()>) { throw Unsupported("FutureTask"); }
void Pool::execute_future(Future&) { throw Unsupported("FutureTask"); }
std::vector<FuturePtr> Pool::invoke_all(std::vector<Job>, Timeout) {
  throw Unsupported("invoke_all");
}
std::string Pool::invoke_any(std::vector<Job>, Timeout) { throw Unsupported("invoke_any"); }
FuturePtr Pool::completion_submit(Job) { throw Unsupported("completion service"); }
std::optional<JobId> Pool::completion_poll(Timeout) { throw Unsupported("completion service"); }
FuturePtr Pool::schedule(Job, juc::Duration) { throw Unsupported("schedule"); }
FuturePtr Pool::schedule_at_fixed_rate(Job, juc::Duration, juc::Duration) {
  throw Unsupported("schedule_at_fixed_rate");
}
FuturePtr Pool::schedule_with_fixed_delay(Job, juc::Duration, juc::Duration) {
  throw Unsupported("schedule_with_fixed_delay");
}
StagePtr Pool::make_stage(const StageOrder&) { throw Unsupported("stages"); }
bool Pool::prestart_core_thread() { throw Unsupported("prestart_core_thread"); }
int Pool::prestart_all_core_threads() { throw Unsupported("prestart_all_core_threads"); }
void Pool::set_policy(const std::string&) { throw Unsupported("way to set the policy"); }
void Pool::set_factory(ThreadMaker) { throw Unsupported("way to set the factory"); }
bool Pool::remove(JobId, Future*) { throw Unsupported("remove"); }
bool Pool::queue_remove(JobId, Future*) { throw Unsupported("queue to remove from"); }
void Pool::purge() { throw Unsupported("purge"); }
bool Pool::offer(Job, Timeout) { throw Unsupported("queue to offer to"); }
std::optional<JobId> Pool::poll(Timeout) { throw Unsupported("queue to take from"); }
std::vector<JobId> Pool::drain(std::size_t) { throw Unsupported("queue to drain"); }
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace poolprobe::runner
