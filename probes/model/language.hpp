// The scenario language as data. The validator, the defaults, the hash, the JSON Schema and the
// reference page are all read off this table, which fills table_*.cpp.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "model/scenario.hpp"
#include "model/wording.hpp"

namespace poolprobe::model {

inline constexpr std::int64_t kFormatVersion = 1;
inline constexpr std::size_t kMaxScenarioMib = 4;
inline constexpr std::size_t kMaxNameLength = 256;  // in characters
inline constexpr std::int64_t kMaxAllocatedCapacity = 1'000'000;
inline constexpr std::size_t kMaxUnrolledSteps = 100'000;
inline constexpr std::size_t kMaxUnrolledMib = 64;

// In a name or a number, stands for the round of a repeat.
inline constexpr std::string_view kRound = "{i}";

// What a step does with a name. The cross-checks match those who need with those who provide.
enum Role : unsigned {
  kHandsOver = 1U << 0,
  kRunsDirectly = 1U << 1,
  kMakesFuture = 1U << 2,
  kMakesTimer = 1U << 3,
  kMakesHookedFuture = 1U << 4,
  kNeedsFuture = 1U << 5,
  kNeedsTimer = 1U << 6,
  kRemoves = 1U << 7,
  kAwaitsGate = 1U << 8,
  kOpensGate = 1U << 9,
  kUsesSemaphore = 1U << 10,
  kNamesThread = 1U << 11,
  kNeedsThread = 1U << 12,
  kNamesWorkers = 1U << 13,
  kMakesStage = 1U << 14,
  kNeedsStage = 1U << 15,
};

inline constexpr unsigned kStartsTask = kHandsOver | kRunsDirectly | kMakesFuture;

struct Word {
  std::string_view name;
  std::string_view meaning;
  Names kinds;  // of pool that have it; empty for all
  // For a field.
  bool is_boolean = false;
  std::string_view needs_hook;  // the hook point without which a runner cannot know it
  // For a stage's op.
  int sources = 0;
};

inline constexpr int kAnyNumber = -1;

struct Key;
using Keys = std::span<const Key>;

struct Type {
  enum Form { kBoolean, kInteger, kNumber, kText, kName, kWord, kList, kMap, kObject, kStep };
  Form form;
  std::int64_t min = 0;  // of a number, or of the length of a text or list
  std::int64_t max = 0;  // of a number
  unsigned roles = 0;    // of a name
  std::span<const Word> words;
  const Type* item = nullptr;     // of a list or map
  bool distinct = false;          // a list's items
  std::string_view item_default;  // as JSON: what a map means by leaving a name out
  const Key* keys = nullptr;      // of an object
  std::size_t key_count = 0;
  std::string_view noun;  // for a word or an object, in messages
};

// Holds when an earlier key of the same object has one of these words. Empty: no condition.
struct Condition {
  std::string_view key;
  Names words;
};

struct Key {
  enum Purpose { kMeaning, kLabel, kComment };  // a label is not hashed; a comment is dropped
  std::string_view name;
  const Type* type;
  std::string_view meaning;
  bool required = false;
  std::string_view preset;       // the default, as JSON
  std::string_view preset_from;  // or the earlier key whose value is the default
  bool preset_is_own_name = false;
  Condition only_if;
  Condition required_if;
  Names kinds;  // of pool on which a step may have this key; empty for all
  Purpose purpose = kMeaning;
};

constexpr Type object_type(std::string_view noun, Keys keys) {
  return {.form = Type::kObject, .keys = keys.data(), .key_count = keys.size(), .noun = noun};
}

// What a step does to a pool that other checks must allow for.
enum Effect : unsigned {
  kHalts = 1U << 0,  // returns the queued tasks
  kUsesReturned = 1U << 1,
  kRunsReturned = 1U << 2,
  kAddsToQueue = 1U << 3,  // behind the pool's back, as with the next
  kTakesFromQueue = 1U << 4,
};

struct Step {
  std::string_view name;
  std::vector<Key> arguments;
  std::string_view meaning;
  std::string_view result;
  Names kinds;    // of pool that offer it; empty if it acts on no pool
  Names only_in;  // hook points, or "main"; empty for anywhere
  // kUnrolled: no runner sees it.
  enum Recording { kMayRecord, kMustRecord, kNeverRecords, kUnrolled } recording = kMayRecord;
  bool takes_one_argument = false;
  std::string_view waits_for;  // completes "main waits for ..."; {KEY} stands for that argument
  int timeouts = 1;            // how many times in a row it may wait for its `timeout_ms`
  unsigned effects = 0;
  Names needs_one_of;     // arguments of which it has exactly one
  std::vector<Key> keys;  // "do", the arguments and the keys that steps share
};

struct StepGroup {
  std::string_view title;
  std::vector<Step> steps;
};

inline constexpr std::string_view kAnyPool[] = {"thread_pool", "scheduled", "fixed",
                                                "cached",      "single",    "single_scheduled"};
inline constexpr std::string_view kOpenPools[] = {"thread_pool", "scheduled", "fixed", "cached"};
inline constexpr std::string_view kSubclassedPools[] = {"thread_pool", "scheduled"};
inline constexpr std::string_view kThreadPoolOnly[] = {"thread_pool"};

inline constexpr Type kBooleanType{.form = Type::kBoolean};
inline constexpr Type kTextType{.form = Type::kText};
inline constexpr Type kNameType{.form = Type::kName};
inline constexpr Type kSizeType{.form = Type::kInteger,
                                .min = std::numeric_limits<std::int32_t>::min(),
                                .max = std::numeric_limits<std::int32_t>::max()};
inline constexpr Type kMillisType{.form = Type::kInteger,
                                  .min = std::numeric_limits<std::int64_t>::min(),
                                  .max = std::numeric_limits<std::int64_t>::max()};
inline constexpr Type kOrdinalType{.form = Type::kInteger, .min = 1, .max = kSizeType.max};
inline constexpr Type kRoundType{.form = Type::kInteger, .min = 0, .max = kSizeType.max};
inline constexpr Type kOrdinalsType{
    .form = Type::kList, .min = 1, .item = &kOrdinalType, .distinct = true};
inline constexpr Type kStepType{.form = Type::kStep, .noun = "step"};
inline constexpr Type kStepsType{.form = Type::kList, .min = 1, .item = &kStepType};
inline constexpr Type kNeededStageType{.form = Type::kName, .roles = kNeedsStage};
inline constexpr Key kNoteKey{.name = "note",
                              .type = &kTextType,
                              .meaning = "a remark; runners never see it",
                              .purpose = Key::kComment};

extern const Type kScenarioType;
extern const Type kLoadType;
extern const Type kPoolType;
extern const Type kOtherPoolType;
extern const Type kHookType;
extern const Type kPoolKindType;
extern const Type kQueueKindType;
extern const Type kPolicyType;
extern const Type kHookPointType;
extern const Type kFieldType;
extern const Type kStageOpType;

const std::vector<StepGroup>& step_groups();
Keys shared_step_keys();
std::vector<Step> stage_steps();

// Look-ups. The first three give null for an unknown name.
const Step* find_step(std::string_view name);
const Key* find_key(Keys keys, std::string_view name);
const Word* find_word(const Type& type, std::string_view name);
std::vector<std::string_view> step_names();
inline Keys keys_of(const Type& type) { return {type.keys, type.key_count}; }

// The arguments of which a step must have exactly one; empty if there are none such.
std::vector<std::string_view> exclusive_keys(const Step& step);

// The keys, of steps and pools, whose values are lengths of time.
std::vector<std::string_view> duration_keys();

// The keys of a valid object or step.
Keys keys_of(const Type& type, const Json& value);

template <typename Rows>
std::vector<std::string_view> names_of(const Rows& rows) {
  std::vector<std::string_view> names;
  names.reserve(rows.size());
  for (const auto& row : rows) names.push_back(row.name);
  return names;
}

// For a step with `only_in`: "in main's own steps", "directly in a ... hook".
std::string where_allowed(const Step& step, std::string_view marks = "\"");

// The default of `key` in `object`, which a map holds as `own_name`; null if it has none.
Json default_of(const Key& key, const Json& object, std::string_view own_name);

}  // namespace poolprobe::model
