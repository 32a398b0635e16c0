// The table, part one: the closed sets of words.
#include "model/language.hpp"

namespace poolprobe::model {
namespace {

constexpr Word kPoolKinds[] = {
    {"thread_pool", "a `ThreadPoolExecutor`"},
    {"scheduled", "a `ScheduledThreadPoolExecutor`"},
    {"fixed", "`Executors.newFixedThreadPool(core)`"},
    {"cached", "`Executors.newCachedThreadPool()`"},
    {"single", "`Executors.newSingleThreadExecutor()`"},
    {"single_scheduled", "`Executors.newSingleThreadScheduledExecutor()`"},
};

constexpr Word kQueueKinds[] = {
    {"linked", "`LinkedBlockingQueue`; unbounded without `capacity`"},
    {"array", "`ArrayBlockingQueue`"},
    {"synchronous", "`SynchronousQueue`"},
    {"priority", "`PriorityBlockingQueue`, ordered by `priorities`; always unbounded"},
};

constexpr Word kPolicies[] = {
    {"abort", "`AbortPolicy`"},
    {"caller_runs", "`CallerRunsPolicy`"},
    {"discard", "`DiscardPolicy`"},
    {"discard_oldest", "`DiscardOldestPolicy`"},
    {"custom", "records the field `rejected`, runs the `rejected` hooks, and drops the task"},
};

constexpr Word kHookPoints[] = {
    {"before_execute", "in `beforeExecute`", kSubclassedPools},
    {"after_execute", "in `afterExecute`, after the field records the call", kSubclassedPools},
    {"terminated", "in `terminated`, after `terminated_calls` counts it", kSubclassedPools},
    {"new_thread", "in the thread factory, before the thread is made or counted"},
    {"uncaught",
     "in a worker's uncaught-exception handler, after the field records it; what the hook throws "
     "is ignored"},
    {"before_offer", "before an untimed `offer` on the pool's queue, `enqueue` included",
     kThreadPoolOnly},
    {"after_offer", "after a real untimed `offer`, taken or not", kThreadPoolOnly},
    {"before_remove", "before `remove` on the pool's queue; not for `purge` or `drain`",
     kThreadPoolOnly},
    {"before_take",
     "before `take` or a timed `poll` on the pool's queue: how a worker, no longer active, gets "
     "its "
     "next task",
     kThreadPoolOnly},
    {"rejected", "in the handler of the `custom` policy", kOpenPools},
    {"done", "in `done` of a future from `make_future`"},
};

constexpr Word flag(Word field) {
  field.is_boolean = true;
  return field;
}

constexpr Word fed_by(std::string_view hook_point, Word field) {
  field.needs_hook = hook_point;
  return field;
}

constexpr Word kFields[] = {
    {"pool_size", "`getPoolSize`", kOpenPools},
    {"active_count", "`getActiveCount`", kOpenPools},
    {"largest_pool_size", "`getLargestPoolSize`", kOpenPools},
    {"task_count", "`getTaskCount`", kOpenPools},
    {"completed_task_count", "`getCompletedTaskCount`", kOpenPools},
    {"core", "`getCorePoolSize`", kOpenPools},
    {"max", "`getMaximumPoolSize`", kOpenPools},
    {"keep_alive_ms", "`getKeepAliveTime`", kOpenPools},
    flag({"allow_core_timeout", "`allowsCoreThreadTimeOut`", kOpenPools}),
    flag({"is_shutdown", "`isShutdown`", kAnyPool}),
    flag({"is_terminating", "`isTerminating`", kOpenPools}),
    flag({"is_terminated", "`isTerminated`", kAnyPool}),
    {"queue", "task names, in the order that they would be taken", kOpenPools},
    {"queue_size", "the queue's `size`", kOpenPools},
    {"remaining_capacity", "the queue's `remainingCapacity`", kOpenPools},
    fed_by("new_thread", {"threads_created", "how many threads the factory has made", kAnyPool}),
    fed_by("new_thread",
           {"factory_calls", "names of the threads on which the factory was called", kAnyPool}),
    fed_by("after_execute",
           {"after_execute",
            R"(list of `{"task", "exception"}` as the hook got them, `null` for none)",
            kSubclassedPools}),
    fed_by("terminated",
           {"terminated_calls", "how often `terminated` was called", kSubclassedPools}),
    fed_by("rejected",
           {"rejected", R"(list of `{"task", "future", "thread"}` that the `custom` handler got)",
            kOpenPools}),
    {"started", "task names, in the order that their bodies began"},
    {"runs", "started task to its number of runs"},
    fed_by("new_thread", {"ran_on", "started task to the thread of its latest run"}),
    {"outcomes", R"(started task to `"running"`, `"returned"` or its latest run's exception)"},
    {"futures", R"(each known future to `"pending"`, `"done"`, `"failed"` or `"cancelled"`)"},
    fed_by("new_thread",
           {"threads", "names of the live workers and spawned threads, sorted as text"}),
    fed_by("new_thread",
           {"uncaught",
            R"(list of `{"thread", "exception"}` that reached an uncaught-exception handler)"}),
    {"permits", "semaphore to its available permits"},
    {"stages",
     R"(each stage to `"pending"`, `{"value": text or null}`, or its exception as `handle` would get it)"},
    {"stage_calls", "the texts of the calls of stages' functions, in the order begun"},
};

}  // namespace

constexpr Type kPoolKindType{.form = Type::kWord, .words = kPoolKinds, .noun = "kind of pool"};
constexpr Type kQueueKindType{.form = Type::kWord, .words = kQueueKinds, .noun = "queue"};
constexpr Type kPolicyType{.form = Type::kWord, .words = kPolicies, .noun = "policy"};
constexpr Type kHookPointType{.form = Type::kWord, .words = kHookPoints, .noun = "hook point"};
constexpr Type kFieldType{.form = Type::kWord, .words = kFields, .noun = "field"};

}  // namespace poolprobe::model
