// The table, part two: the scenario, its pools and its hooks.
#include <array>

#include "model/language.hpp"

namespace poolprobe::model {
namespace {

constexpr std::string_view kSizedPools[] = {"thread_pool", "scheduled", "fixed"};
constexpr std::string_view kSizedQueues[] = {"linked", "array", "priority"};
constexpr std::string_view kArrayQueue[] = {"array"};
constexpr std::string_view kQueuesWithFairness[] = {"array", "synchronous"};
constexpr Condition kIfThreadPool{"kind", kThreadPoolOnly};

constexpr std::array kPoolKeys{
    Key{"kind", &kPoolKindType, "the executor's class or preset", false, R"("thread_pool")"},
    Key{.name = "core",
        .type = &kSizeType,
        .meaning = "the core size; for `fixed`, the size",
        .preset = "1",
        .only_if = {"kind", kSizedPools}},
    Key{.name = "max",
        .type = &kSizeType,
        .meaning = "the maximum size",
        .preset_from = "core",
        .only_if = kIfThreadPool},
    Key{.name = "keep_alive_ms",
        .type = &kMillisType,
        .meaning = "how long an idle worker stays",
        .preset = "60000",
        .only_if = kIfThreadPool},
    Key{.name = "allow_core_timeout",
        .type = &kBooleanType,
        .meaning = "core workers time out too",
        .preset = "false",
        .only_if = kIfThreadPool},
    Key{.name = "queue",
        .type = &kQueueKindType,
        .meaning = "the work queue",
        .preset = R"("linked")",
        .only_if = kIfThreadPool},
    Key{.name = "capacity",
        .type = &kSizeType,
        .meaning = "the queue's bound; for `priority`, only its first allocation",
        .only_if = {"queue", kSizedQueues},
        .required_if = {"queue", kArrayQueue}},
    Key{.name = "fair",
        .type = &kBooleanType,
        .meaning = "the queue serves waiters in order",
        .preset = "false",
        .only_if = {"queue", kQueuesWithFairness}},
    Key{.name = "policy",
        .type = &kPolicyType,
        .meaning = "the rejection handler",
        .preset = R"("abort")",
        .only_if = {"kind", kSubclassedPools}},
    kNoteKey,
    Key{"name", &kNameType, "workers are `NAME-1`, `NAME-2`, ... as the factory makes them", false,
        R"("worker")"},
    Key{"as", &kNameType, "records the constructor's outcome; if it threw, no step runs"},
};

// A pool under "pools" has no "as", and is named after its key.
constexpr auto kOtherPoolKeys = [] {
  std::array<Key, kPoolKeys.size() - 1> keys{};
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = kPoolKeys[i];
  keys.back().preset = {};
  keys.back().preset_is_own_name = true;
  return keys;
}();
static_assert(kOtherPoolKeys.back().name == "name");

constexpr std::string_view kPointsWithTask[] = {
    "before_execute", "after_execute", "before_offer", "after_offer",
    "before_remove",  "rejected",      "done"};
constexpr std::string_view kPointsInPool[] = {
    "before_execute", "after_execute", "terminated",    "new_thread", "uncaught",
    "before_offer",   "after_offer",   "before_remove", "rejected",   "before_take"};

constexpr Key kHookKeys[] = {
    {"on", &kHookPointType, "where the steps run", true},
    {.name = "pool",
     .type = &kNameType,
     .meaning = "a key of `pools`; left out, the main pool",
     .only_if = {"on", kPointsInPool}},
    {.name = "task",
     .type = &kNameType,
     .meaning = "limits the hook to this task",
     .only_if = {"on", kPointsWithTask}},
    {"calls", &kOrdinalsType, "limits it to these of its matches, counted from 1"},
    kNoteKey,
    {"steps", &kStepsType, "run on the thread that reaches the point", true},
};

constexpr Word kBases[] = {
    {"contract", "the Java API promises it"},
    {"implementation", "JDK 17 does it"},
};

constexpr Type kBasisType{.form = Type::kWord, .words = kBases, .noun = "basis"};
constexpr Type kTitleType{.form = Type::kText, .min = 1};
constexpr Type kFormatType{.form = Type::kInteger, .min = 1, .max = kFormatVersion};
constexpr Type kBodyType{.form = Type::kList, .item = &kStepType};
constexpr Type kPoolsType{.form = Type::kMap, .item = &kOtherPoolType};
constexpr Type kSemaphoresType{.form = Type::kMap, .item = &kSizeType};
constexpr Type kTasksType{.form = Type::kMap, .item = &kBodyType, .item_default = "[]"};
constexpr Type kPrioritiesType{.form = Type::kMap, .item = &kSizeType, .item_default = "0"};
constexpr Type kHooksType{.form = Type::kList, .item = &kHookType};

constexpr Key kScenarioKeys[] = {
    {.name = "$schema", .type = &kTextType, .meaning = "for editors", .purpose = Key::kComment},
    {"format", &kFormatType, "the version of this language", false, "1"},
    {.name = "title",
     .type = &kTitleType,
     .meaning = "the claim, in one sentence",
     .required = true,
     .purpose = Key::kLabel},
    kNoteKey,
    {.name = "basis",
     .type = &kBasisType,
     .meaning = "whether the Java API promises the claim, or JDK 17 just does it",
     .preset = R"("contract")",
     .purpose = Key::kLabel},
    {"pool", &kPoolType, "the executor under test: the main pool", true},
    {"pools", &kPoolsType, "further executors", false, "{}"},
    {"semaphores", &kSemaphoresType, "fair semaphores, with their first permits", false, "{}"},
    {"tasks", &kTasksType, "task bodies; a task not listed does nothing", false, "{}"},
    {"priorities", &kPrioritiesType,
     "of tasks, 0 if not listed; a `priority` queue takes the lowest first", false, "{}"},
    {"hooks", &kHooksType, "steps that run inside the pool's own calls", false, "[]"},
    {"steps", &kBodyType, "the script, run on a thread named `main`", true},
};

}  // namespace

constexpr Type kScenarioType = object_type("scenario", kScenarioKeys);
constexpr Type kPoolType = object_type("pool", kPoolKeys);
constexpr Type kOtherPoolType = object_type("further pool", kOtherPoolKeys);
constexpr Type kHookType = object_type("hook", kHookKeys);

}  // namespace poolprobe::model
