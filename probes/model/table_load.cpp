// The table of load files.
#include "model/language.hpp"
#include "model/load.hpp"

namespace poolprobe::model {
namespace {

constexpr Word kArrivalPatterns[] = {
    {"poisson", "at random, as from many independent users"},
    {"even", "at equal gaps"},
};

constexpr Word kSpreads[] = {
    {"fixed", "always `ms`"},
    {"exponential", "mostly short, and one in a hundred above 4.6 times `ms`"},
    {"lognormal", "one in a hundred above `p99_ms`"},
};

constexpr Type kPatternType{
    .form = Type::kWord, .words = kArrivalPatterns, .noun = "kind of arrivals"};
constexpr Type kSpreadType{.form = Type::kWord, .words = kSpreads, .noun = "spread"};
constexpr Type kSecondsType{.form = Type::kNumber, .max = kMaxLoadSeconds};
constexpr Type kRateType{.form = Type::kNumber, .max = 10'000'000};
constexpr Type kPartMillisType{.form = Type::kNumber, .max = 100'000'000};
constexpr Type kPercentType{.form = Type::kNumber, .max = 100};
constexpr Type kBytesType{.form = Type::kInteger, .max = 1'000'000'000'000};

constexpr Key kPhaseKeys[] = {
    {"seconds", &kSecondsType, "how long the phase lasts", true},
    {"per_second", &kRateType, "tasks that arrive in a second, on average", true},
    {"arrivals", &kPatternType, "how they are spaced", false, R"("poisson")"},
    kNoteKey,
};

constexpr std::string_view kSpreadsWithTail[] = {"lognormal"};

constexpr Key kPartKeys[] = {
    {"ms", &kPartMillisType, "how long the part takes, on average", true},
    {"spread", &kSpreadType, "how that varies", false, R"("fixed")"},
    {.name = "p99_ms",
     .type = &kPartMillisType,
     .meaning = "its 99th percentile",
     .only_if = {"spread", kSpreadsWithTail},
     .required_if = {"spread", kSpreadsWithTail}},
    {"holds", &kNameType, "a semaphore, of which the part first acquires one permit"},
    kNoteKey,
};

constexpr Type kPhaseType = object_type("phase", kPhaseKeys);
constexpr Type kPartType = object_type("part", kPartKeys);
constexpr Type kTrafficType{.form = Type::kList, .min = 1, .item = &kPhaseType};
constexpr Type kPartsType{.form = Type::kList, .min = 1, .item = &kPartType};
constexpr Type kPermitsType{.form = Type::kMap, .item = &kOrdinalType};
constexpr Type kLoadFormatType{.form = Type::kInteger, .min = 1, .max = kFormatVersion};

constexpr Key kLoadKeys[] = {
    {.name = "$schema", .type = &kTextType, .meaning = "for editors", .purpose = Key::kComment},
    {"format", &kLoadFormatType, "the version of this language", false, "1"},
    {"title", &kTextType, "heads the reports"},
    kNoteKey,
    {"pool", &kPoolType, "the executor, as in a scenario", true},
    {"semaphores", &kPermitsType, "fair semaphores, with their permits", false, "{}"},
    {"traffic", &kTrafficType, "phases, one after another", true},
    {"task", &kPartsType, "the parts of every task, done in order", true},
    {"bytes", &kBytesType, "the memory that a queued task keeps alive"},
    {"queue_budget_ms", &kPartMillisType, "how long a task may wait before it starts"},
    {"may_miss_percent", &kPercentType,
     "the budget is kept if no more of the tasks are rejected, dropped or over it", false, "1"},
};

}  // namespace

constexpr Type kLoadType = object_type("load", kLoadKeys);

}  // namespace poolprobe::model
