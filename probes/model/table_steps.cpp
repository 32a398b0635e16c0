// The table, part three: the steps.
#include "model/language.hpp"

namespace poolprobe::model {
namespace {

constexpr std::string_view kTimerPools[] = {"scheduled", "single_scheduled"};
constexpr std::string_view kScheduledOnly[] = {"scheduled"};
constexpr std::string_view kPlainQueuePools[] = {"thread_pool", "fixed", "cached"};
constexpr std::string_view kInMain[] = {"main"};
constexpr std::string_view kInRejected[] = {"rejected"};
constexpr std::string_view kInFactory[] = {"new_thread"};
constexpr std::string_view kInFactoryOrOffer[] = {"new_thread", "before_offer"};

template <unsigned Roles>
constexpr Type kNameThat{.form = Type::kName, .roles = Roles};
template <unsigned Roles>
constexpr Type kNamesThat{.form = Type::kList, .item = &kNameThat<Roles>};

template <unsigned Roles>
constexpr Key kTask{"task", &kNameThat<Roles>, "a task's name", true};
template <unsigned Roles>
constexpr Key kTasks{"tasks", &kNamesThat<Roles>, "tasks' names", true};
template <unsigned Roles>
constexpr Key kGate{"gate", &kNameThat<Roles>, "a gate's name", true};

constexpr Word kThrowables[] = {
    {"illegal_state", "`IllegalStateException`"},
    {"cancellation", "`CancellationException`"},
    {"interrupted", "`InterruptedException`"},
};
constexpr Type kThrowableType{.form = Type::kWord, .words = kThrowables, .noun = "exception type"};
constexpr Type kUnitType{.form = Type::kInteger, .min = 1, .max = kMillisType.max};
constexpr Type kFieldsType{.form = Type::kList, .min = 1, .item = &kFieldType, .distinct = true};
constexpr Type kBranchesType{.form = Type::kList, .min = 2, .item = &kStepsType};

constexpr Key kTimer = kTask < kHandsOver | kMakesFuture | kMakesTimer > ;
constexpr Key kFuture{"future", &kBooleanType, "use the task's future, not the task", false,
                      "false"};
constexpr Key kInterrupt{"interrupt", &kBooleanType, "interrupt it if it runs", false, "false"};
constexpr Key kTimeout{"timeout_ms", &kMillisType, "the longest wait", true};
constexpr Key kOptionalTimeout{"timeout_ms", &kMillisType, "makes this the timed call"};
constexpr Key kDelay{"delay_ms", &kMillisType, "until the first run", true};
constexpr Key kPeriod{"period_ms", &kMillisType, "between runs", true};
constexpr Key kListTimes{"times", &kOrdinalType, "lists `tasks` this often, with `{i}` from 1"};
constexpr Key kSemaphore{"semaphore", &kNameThat<kUsesSemaphore>, "a key of `semaphores`", true};

constexpr Key kDoKey{"do", &kTextType, "the step's name", true};
constexpr Key kSharedKeys[] = {
    {"pool", &kNameType,
     "on a step that acts on a pool: a key of `pools`. Left out, it is the main pool, in task "
     "bodies and hooks too"},
    {"runs", &kOrdinalsType,
     "on a task body's own steps: skips the step on the task's other runs, counted from 1"},
    {"as", &kNameType, "catches whatever the step throws, and records its outcome under this name"},
    kNoteKey,
};

constexpr Key scheduled_setting(std::string_view name, std::string_view meaning) {
  return {.name = name, .type = &kBooleanType, .meaning = meaning, .kinds = kScheduledOnly};
}

Step waiting_for(std::string_view what, Step step) {
  step.waits_for = what;
  return step;
}

Step that(unsigned effects, Step step) {
  step.effects = effects;
  return step;
}

Step on_task_or_stage(Step step) {
  static constexpr std::string_view kEither[] = {"task", "stage"};
  step.arguments.insert(step.arguments.begin(),
                        {{"task", &kNameThat<kNeedsFuture>, "a task's name"},
                         {"stage", &kNeededStageType, "a stage's name"}});
  step.needs_one_of = kEither;
  return step;
}

Step waiting_twice(Step step) {
  step.timeouts = 2;
  return step;
}

std::vector<Step> submitting_steps() {
  return {
      {"execute", {kTask<kHandsOver>, kFuture}, "`execute`", "", kAnyPool},
      {"submit", {kTask < kHandsOver | kMakesFuture > }, "`submit`", "", kAnyPool},
      {"schedule", {kTimer, kDelay}, "`schedule`", "", kTimerPools},
      {"schedule_at_fixed_rate",
       {kTimer, kDelay, kPeriod},
       "`scheduleAtFixedRate`",
       "",
       kTimerPools},
      {"schedule_with_fixed_delay",
       {kTimer, kDelay, kPeriod},
       "`scheduleWithFixedDelay`",
       "",
       kTimerPools},
      waiting_for("all of {tasks}",
                  {"invoke_all",
                   {kTasks < kHandsOver | kMakesFuture >, kOptionalTimeout, kListTimes},
                   "`invokeAll`",
                   "list of states, as in the field `futures`",
                   kAnyPool}),
      waiting_for("any of {tasks}", {"invoke_any",
                                     {kTasks<kHandsOver>, kOptionalTimeout, kListTimes},
                                     "`invokeAny`",
                                     "the winner's name",
                                     kAnyPool}),
      {"completion_submit",
       {kTask < kHandsOver | kMakesFuture > },
       "`submit` on the pool's one `ExecutorCompletionService`",
       "",
       kAnyPool},
      waiting_for("a task to complete",
                  {"completion_take", {}, "that service's `take`", "the task's name", kAnyPool}),
      {"completion_poll", {kOptionalTimeout}, "that service's `poll`", "name or `null`", kAnyPool},
  };
}

std::vector<Step> future_steps() {
  return {
      waiting_for("the future of {task}{stage}",
                  on_task_or_stage({"get",
                                    {kOptionalTimeout},
                                    "`Future.get`",
                                    "the task's name, or the stage's value"})),
      on_task_or_stage({"cancel", {kInterrupt}, "`Future.cancel`", "boolean"}),
      {"get_delay",
       {kTask<kNeedsTimer>, {"unit_ms", &kUnitType, "the unit of the result", true}},
       "`ScheduledFuture.getDelay`",
       "time left in whole units, rounded up; 0 once due"},
      {"make_future",
       {kTask < kMakesFuture | kMakesHookedFuture > },
       "makes a `FutureTask` of the task, and hands it to no pool"},
      {"run", {kTask<kRunsDirectly>, kFuture}, "runs the body, or the future, on this thread"},
  };
}

std::vector<Step> stopping_steps() {
  return {
      {"shutdown", {}, "`shutdown`", "", kAnyPool},
      that(
          kHalts,
          {"shutdown_now", {}, "`shutdownNow`", "names of the tasks returned, in order", kAnyPool}),
      {"await_termination", {kTimeout}, "`awaitTermination`", "boolean", kAnyPool},
      that(kUsesReturned,
           {"cancel_returned",
            {kInterrupt},
            "cancels each future in the list that the pool's latest `shutdown_now` returned",
            "how many cancels returned true",
            kAnyPool}),
      that(kUsesReturned | kRunsReturned,
           {"run_returned", {}, "runs each object of that list on this thread", "", kAnyPool}),
      waiting_twice(that(
          kHalts,
          {"stop_gracefully",
           {kTimeout},
           "`shutdown` and a wait; if that fails, `shutdownNow`, a cancel of each returned future, "
           "and "
           "a second wait. An interrupt ends the waiting, not the stop, and the flag is set again",
           R"(`{"terminated": boolean, "never_started": names}`)",
           kAnyPool})),
  };
}

std::vector<Step> managing_steps() {
  return {
      {"remove", {kTask<kRemoves>, kFuture}, "the executor's `remove`", "boolean", kOpenPools},
      {"purge", {}, "`purge`", "", kOpenPools},
      {"prestart_core_thread", {}, "`prestartCoreThread`", "boolean", kOpenPools},
      {"prestart_all_core_threads", {}, "`prestartAllCoreThreads`", "integer", kOpenPools},
      {.name = "set",
       .arguments = {{"core", &kSizeType, "`setCorePoolSize`"},
                     {"max", &kSizeType, "`setMaximumPoolSize`"},
                     {"keep_alive_ms", &kMillisType, "`setKeepAliveTime`"},
                     {"allow_core_timeout", &kBooleanType, "`allowCoreThreadTimeOut`"},
                     {"policy", &kPolicyType, "`setRejectedExecutionHandler`"},
                     {"factory", &kNameThat<kNamesWorkers>,
                      "`setThreadFactory`: its threads are `NAME-1`, `NAME-2`, ...; `new_thread` "
                      "hooks and `threads_created` carry on"},
                     scheduled_setting("remove_on_cancel", "`setRemoveOnCancelPolicy`"),
                     scheduled_setting("run_delayed_after_shutdown",
                                       "`setExecuteExistingDelayedTasksAfterShutdownPolicy`"),
                     scheduled_setting("run_periodic_after_shutdown",
                                       "`setContinueExistingPeriodicTasksAfterShutdownPolicy`")},
       .meaning = "changes one setting",
       .kinds = kOpenPools,
       .takes_one_argument = true},
      {.name = "observe",
       .arguments = {{"of", &kFieldsType, "the fields to read", true}},
       .meaning = "reads [fields](#fields); needs `as`",
       .result = "an object of those fields",
       .kinds = kAnyPool,
       .recording = Step::kMustRecord},
  };
}

std::vector<Step> queue_steps() {
  return {
      that(kAddsToQueue, {"enqueue",
                          {kTask<kHandsOver>, kOptionalTimeout},
                          "`offer`",
                          "boolean",
                          kPlainQueuePools}),
      waiting_for("room in the queue",
                  that(kAddsToQueue, {"put", {kTask<kHandsOver>}, "`put`", "", kPlainQueuePools})),
      waiting_for("a task in the queue",
                  that(kTakesFromQueue, {"take", {}, "`take`", "the task's name", kOpenPools})),
      that(kTakesFromQueue, {"poll", {kOptionalTimeout}, "`poll`", "name or `null`", kOpenPools}),
      {"peek", {}, "`peek`", "name or `null`", kOpenPools},
      that(
          kTakesFromQueue,
          {"drain", {{"limit", &kSizeType, "the most to take"}}, "`drainTo`", "names", kOpenPools}),
      that(kTakesFromQueue, {"queue_remove",
                             {kTask<kRemoves>, kFuture},
                             "the queue's `remove`",
                             "boolean",
                             kOpenPools}),
      waiting_for("room in the queue",
                  that(kAddsToQueue, {"requeue",
                                      {kOptionalTimeout},
                                      "`put`, or the timed `offer`, of the rejected object; once",
                                      "boolean, if timed",
                                      kPlainQueuePools,
                                      kInRejected})),
  };
}

std::vector<Step> thread_steps() {
  return {
      waiting_for(
          "gate {gate}",
          {"await",
           {kGate<kAwaitsGate>,
            {"interruptible", &kBooleanType, "an interrupt ends the wait", false, "true"}},
           "as `CountDownLatch.await`. If not interruptible, it waits on and leaves the flag set"}),
      {"open", {kGate<kOpensGate>}, "opens the gate for good"},
      waiting_for("semaphore {semaphore}", {"acquire",
                                            {kSemaphore, kOptionalTimeout},
                                            "`Semaphore.acquire`, or the timed `tryAcquire`",
                                            "boolean, if timed"}),
      {"release", {kSemaphore}, "`Semaphore.release`"},
      {"sleep", {{"ms", &kMillisType, "how long", true}}, "`Thread.sleep`"},
      {"throw",
       {{"message", &kTextType, "the exception's message", true},
        {"type", &kThrowableType, "the exception's class", false, R"("illegal_state")"}},
       "throws an `IllegalStateException`, or for the type `cancellation` or `interrupted` a "
       "`CancellationException` or `InterruptedException`"},
      {"spawn",
       {{"thread", &kNameThat<kNamesThread>, "the new thread's name", true},
        {"steps", &kStepsType, "what it does", true}},
       "starts a thread of that name"},
      {"interrupt",
       {{"thread", &kNameThat<kNeedsThread>, "left out, the current thread"}},
       "interrupts the current thread, or else `main`, a spawned thread or a worker; no effect on "
       "one that has ended"},
      {"is_interrupted", {}, "reads this thread's flag, and leaves it", "boolean"},
      {"clear_interrupt", {}, "`Thread.interrupted`", "boolean"},
      {"set_local",
       {{"value", &kTextType, "what to store", true}},
       "`set` on the scenario's one `ThreadLocal`"},
      {"get_local", {}, "that `ThreadLocal`'s `get`", "its text, or `null`"},
      {"remove_local", {}, "its `remove`"},
      {.name = "repeat",
       .arguments = {{"times", &kOrdinalType, "how many rounds", true},
                     {"steps", &kStepsType, "what each round does", true},
                     {"from", &kRoundType, "the number of the first round", false, "1"},
                     {"by", &kSizeType, "what each round adds to the number", false, "1"}},
       .meaning = "stands for its steps, [many times over](#repeat)",
       .recording = Step::kUnrolled},
      {.name = "race",
       .arguments = {{"branches", &kBranchesType, "the steps of each thread", true}},
       .meaning = "starts threads `race-1`, `race-2`, ... together, one for each branch. For "
                  "`explore` and `run`; `check` and `capture` refuse it",
       .only_in = kInMain},
      {.name = "refuse",
       .meaning = "ends the hooks: the factory makes no thread, or the offer returns false",
       .only_in = kInFactoryOrOffer,
       .recording = Step::kNeverRecords},
      {.name = "fail_start",
       .meaning = "ends the hooks: the thread is made and counted, but starting it throws "
                  "`OutOfMemoryError`",
       .only_in = kInFactory,
       .recording = Step::kNeverRecords},
  };
}

void list_all_keys(Step& step) {
  step.keys = {kDoKey};
  step.keys.insert(step.keys.end(), step.arguments.begin(), step.arguments.end());
  for (Key key : kSharedKeys) {
    if (key.name == "pool" && step.kinds.empty()) continue;
    if (key.name == "as" && step.recording == Step::kNeverRecords) continue;
    if (key.purpose != Key::kComment && step.recording == Step::kUnrolled) continue;
    key.required = key.name == "as" && step.recording == Step::kMustRecord;
    step.keys.push_back(key);
  }
}

}  // namespace

Keys shared_step_keys() { return kSharedKeys; }

const std::vector<StepGroup>& step_groups() {
  static const std::vector<StepGroup> groups = [] {
    std::vector<StepGroup> all = {
        {"Handing over tasks", submitting_steps()},      {"Futures", future_steps()},
        {"Making and completing stages", stage_steps()}, {"Stopping", stopping_steps()},
        {"Managing and observing", managing_steps()},    {"The pool's queue", queue_steps()},
        {"Threads, gates and hooks", thread_steps()}};
    for (StepGroup& group : all) {
      for (Step& step : group.steps) list_all_keys(step);
    }
    return all;
  }();
  return groups;
}

}  // namespace poolprobe::model
