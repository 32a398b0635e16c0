#include "juc/executor_service.hpp"

#include <ostream>
#include <ranges>

#include "juc/completion_service.hpp"
#include "juc/detail/cleanup.hpp"
#include "juc/thread.hpp"
#include "os/platform.hpp"
#include "threads/last_resort.hpp"

namespace juc {

using detail::FutureRef;

namespace {

void cancel_all(std::span<const FutureRef> states) {
  for (const FutureRef& state : states) state->cancel(/*interrupt=*/true);
}

}  // namespace

void ExecutorService::submit_state(const FutureRef& state) {
  execute(detail::FutureRunner{state.copy_before_sharing()});
}

void ExecutorService::run_all(std::span<const FutureRef> states, Duration timeout) {
  const detail::Instant deadline = detail::deadline_after(timeout);
  detail::Cleanup cancel_the_unfinished([states] { cancel_all(states); });
  for (const FutureRef& state : states) {
    // The first task is judged by the timeout itself: any positive one lets it through.
    const bool is_first = &state == states.data();
    if (is_first ? timeout <= Duration() : detail::has_passed(deadline)) return;
    execute(detail::FutureRunner{state.copy_before_sharing()});
  }
  // Last first: one real wait, where following the workers would take one for every task.
  for (const FutureRef& state : std::views::reverse(states)) {
    if (!state->wait_for(detail::time_until(deadline))) return;
  }
  cancel_the_unfinished.dismiss();
}

FutureRef ExecutorService::run_any(std::span<const FutureRef> states, Duration timeout) {
  if (states.empty()) throw IllegalArgumentException("invoke_any needs at least one task");
  const detail::Instant deadline = detail::deadline_after(timeout);
  auto unsubmitted = states.begin();
  // As in Java, a task whose submission threw is left alone, even if it was queued first.
  const detail::Cleanup cancel_the_losers([&] { cancel_all({states.begin(), unsubmitted}); });
  const detail::Ref<detail::Deliveries> completions = detail::make_deliveries();
  std::exception_ptr latest_failure;
  Duration time_left =
      timeout;  // as in Java, the first wait is whole, however long submitting took
  for (std::size_t failures = 0; failures < states.size(); ++failures) {
    FutureRef finished = completions->poll(std::nullopt);
    while (!finished && unsubmitted != states.end()) {
      completions->submit(*unsubmitted, *this);
      ++unsubmitted;
      finished = completions->poll(std::nullopt);
    }
    if (!finished) {
      finished = completions->poll(time_left);
      time_left = detail::time_until(deadline);
    }
    if (!finished) throw TimeoutException();
    latest_failure = finished->await_failure(Duration::forever());
    if (!latest_failure) return finished;
  }
  throw ExecutionException(latest_failure);
}

StopResult ExecutorService::stop_gracefully(Duration timeout) {
  bool interrupted = false;
  const auto await = [&] {
    try {
      if (!interrupted) return await_termination(timeout);
    } catch (const InterruptedException&) {
      interrupted = true;
    } catch (const std::bad_alloc&) {
      // Ignored: a thread's first wait needs memory, and the pool must stop even without.
    }
    return false;
  };
  StopResult result;
  shutdown();
  result.terminated = await();
  if (!result.terminated) {
    result.never_started = shutdown_now();
    for (Task& task : result.never_started) detail::abandon_future_of(task);
    abandon_unlisted_tasks();
    result.terminated = await() || is_terminated();
  }
  if (interrupted) this_thread::interrupt();
  return result;
}

std::string ExecutorService::to_string() const {
  return std::string("executor[") + (is_terminated() ? "Terminated]"
                                     : is_shutdown() ? "Shutting down]"
                                                     : "Running]");
}

std::ostream& operator<<(std::ostream& stream, const ExecutorService& service) {
  return stream << service.to_string();
}

}  // namespace juc
