// The known ways in which a pool differs from Java's. poolprobe explains a subject's failure by
// running the scenario on juc with some of these, and finding the very same observations.
#pragma once

#include <array>
#include <set>
#include <string_view>

namespace poolprobe::variations {

enum Variation {
  kPrestarted,
  kGrowsFirst,
  kReusesIdle,
  kWakesLatest,
  kNewestFirst,
  kSurvivesExceptions,
  kSurvivesAndReports,
  kDiesOfExceptions,
  kKeepsInterruptFlag,
  kShutdownWaits,
  kShutdownStops,
  kAcceptsAfterShutdown,
  kStopWaits,
  kStopReturnsNothing,
  kStopCancels,
  kNeverInterrupts,
  kCancelNeverInterrupts,
  kCancelsOnlyQueued,
};

struct Description {
  Variation variation;
  std::string_view name;
  std::string_view words;  // completes "the pool ..."
  std::string_view lack;   // what an adapter calls it, if a pool may lack it by design
};

// Of two that explain as much, the earlier is claimed, so the narrower comes first.
inline constexpr auto kDescriptions = std::to_array<Description>({
    {kPrestarted, "prestarted", "starts its core threads at once"},
    {kGrowsFirst, "grows_first", "adds threads up to its maximum before it queues"},
    {kReusesIdle, "reuses_idle", "gives a task to an idle worker even below its core size"},
    {kWakesLatest, "wakes_latest", "wakes the worker that became idle last"},
    {kNewestFirst, "newest_first", "takes its newest task first"},
    {kSurvivesExceptions, "survives_exceptions",
     "keeps a worker whose task throws, and does not tell the thread's uncaught-exception handler"},
    {kSurvivesAndReports, "survives_and_reports",
     "keeps a worker whose task throws, after telling its uncaught-exception handler"},
    {kDiesOfExceptions, "dies_of_exceptions", "ends the process when a task throws"},
    {kKeepsInterruptFlag, "keeps_interrupt_flag",
     "leaves one task's interrupt flag set for the next"},
    {kShutdownWaits, "shutdown_waits", "waits in shutdown until its tasks have ended"},
    {kShutdownStops, "shutdown_stops",
     "drops its queue and interrupts its tasks in shutdown, as shutdown_now does"},
    {kAcceptsAfterShutdown, "accepts_after_shutdown", "accepts tasks after it was shut down",
     "rejection_after_shutdown"},
    {kStopWaits, "shutdown_now_waits", "waits in shutdown_now until its running tasks have ended"},
    {kStopReturnsNothing, "returns_no_tasks", "returns no tasks from shutdown_now",
     "returned_tasks"},
    {kStopCancels, "cancels_dropped_tasks",
     "cancels the futures of the tasks that shutdown_now drops"},
    {kCancelNeverInterrupts, "cancel_never_interrupts", "does not interrupt a task to cancel it"},
    {kNeverInterrupts, "never_interrupts", "never interrupts a task", "interruption"},
    {kCancelsOnlyQueued, "cancels_only_queued", "cannot cancel a task that has started",
     "cancel_of_running_tasks"},
});

using Chosen = std::set<Variation>;

}  // namespace poolprobe::variations
