// The reference page: the prose of reference.md.in, with tables made from the language's table.
#include "model/document.hpp"
#include "model/language.hpp"
#include "model/shape.hpp"

namespace poolprobe {
namespace model {
namespace {

constexpr std::string_view kPageTemplate =
#include "reference.inc"
    ;

std::string code(std::string_view text) { return "`" + std::string(text) + "`"; }

std::string table_row(std::initializer_list<std::string_view> cells) {
  std::string row = "|";
  for (const std::string_view cell : cells) row.append(" ").append(cell).append(" |");
  return row + "\n";
}

std::string table_head(std::initializer_list<std::string_view> titles) {
  std::string head = table_row(titles) + "|";
  for (std::size_t i = 0; i < titles.size(); ++i) head += "---|";
  return head + "\n";
}

std::string kinds_cell(Names kinds) {
  if (kinds.size() == std::size(kAnyPool)) return "any";
  return alternatives(kinds, "`");
}

std::string condition_text(const Condition& condition) {
  return code(condition.key) + " is " + alternatives(condition.words, "`");
}

// A key's own meaning says where it applies, if that would be a long list.
bool is_short(const Condition& condition) {
  constexpr std::size_t kMostWords = 8;
  return !condition.key.empty() && condition.words.size() <= kMostWords;
}

std::string default_cell(const Key& key) {
  if (key.required) return "required";
  if (is_short(key.required_if)) return "required if " + condition_text(key.required_if);
  if (!key.required_if.key.empty()) return "required where it applies";
  if (!key.preset_from.empty()) return "as " + code(key.preset_from);
  return key.preset.empty() ? "" : code(key.preset);
}

std::string keys_table(Keys keys) {
  std::string table = table_head({"key", "value", "default", "meaning"});
  for (const Key& key : keys) {
    std::string meaning(key.meaning);
    if (is_short(key.only_if)) meaning += ". Only if " + condition_text(key.only_if);
    if (!key.kinds.empty()) meaning += ". Only on " + kinds_cell(key.kinds);
    const bool listed_apart = key.type->words.size() > 2;
    table += table_row({code(key.name), listed_apart ? "a word" : describe_type(*key.type),
                        default_cell(key), meaning});
  }
  return table;
}

std::string words_table(const Type& type) {
  std::string table = table_head({type.noun, "meaning"});
  for (const Word& word : type.words) table += table_row({code(word.name), word.meaning});
  return table;
}

// `unbound` is what to say of a word that needs no particular pool.
std::string words_by_kind_table(const Type& type, std::string_view unbound) {
  std::string table = table_head({type.noun, "meaning", "kind of pool"});
  for (const Word& word : type.words) {
    table += table_row({code(word.name), word.meaning,
                        word.kinds.empty() ? std::string(unbound) : kinds_cell(word.kinds)});
  }
  return table;
}

std::string stage_ops_table() {
  std::string table = table_head({"`op`", "sources", "the function's arguments"});
  for (const Word& op : kStageOpType.words) {
    table += table_row(
        {code(op.name), op.sources == kAnyNumber ? "any" : std::to_string(op.sources), op.meaning});
  }
  return table;
}

std::string arguments_cell(const Step& step) {
  if (step.takes_one_argument) return "one of the [settings](#settings)";
  if (step.name == "stage") return "[see below](#stages)";
  std::string cell = step.needs_one_of.empty() ? "" : alternatives(step.needs_one_of, "`");
  for (const Key& key : step.arguments) {
    if (is_among(key.name, step.needs_one_of)) continue;
    cell += (cell.empty() ? "" : ", ") + code(key.name);
    if (!key.required) cell += " (" + (key.preset.empty() ? "optional" : code(key.preset)) + ")";
  }
  return cell;
}

std::string step_tables() {
  std::string text;
  for (const StepGroup& group : step_groups()) {
    text += (text.empty() ? "### " : "\n### ") + std::string(group.title) + "\n\n" +
            table_head({"`do`", "arguments", "what it does", "result", "kind of pool"});
    for (const Step& step : group.steps) {
      std::string meaning(step.meaning);
      if (!step.only_in.empty()) meaning += ". Only " + where_allowed(step, "`");
      if (step.recording == Step::kNeverRecords) meaning += ", and without `as`";
      text += table_row(
          {code(step.name), arguments_cell(step), meaning, step.result, kinds_cell(step.kinds)});
    }
  }
  return text;
}

}  // namespace
}  // namespace model

std::string reference_page() {
  using namespace model;
  std::string page(kPageTemplate);
  const auto fill = [&page](std::string_view slot, std::string text) {
    if (text.ends_with('\n')) text.pop_back();
    page.replace(page.find(slot), slot.size(), text);
  };
  fill("{{scenario keys}}", keys_table(keys_of(kScenarioType)));
  fill("{{pool keys}}", keys_table(keys_of(kPoolType)));
  fill("{{kinds}}", words_table(kPoolKindType));
  fill("{{queues}}", words_table(kQueueKindType));
  fill("{{policies}}", words_table(kPolicyType));
  fill("{{step keys}}", keys_table(shared_step_keys()));
  fill("{{steps}}", step_tables());
  fill("{{settings}}", keys_table(find_step("set")->arguments));
  fill("{{stage keys}}", keys_table(find_step("stage")->arguments));
  fill("{{stage ops}}", stage_ops_table());
  fill("{{fields}}", words_by_kind_table(kFieldType, "whole scenario"));
  fill("{{hook keys}}", keys_table(keys_of(kHookType)));
  fill("{{hook points}}", words_by_kind_table(kHookPointType, "any"));
  fill("{{file limit}}", std::to_string(kMaxScenarioMib));
  fill("{{nesting limit}}", std::to_string(kMaxNesting));
  fill("{{name limit}}", std::to_string(kMaxNameLength));
  fill("{{capacity limit}}", std::to_string(kMaxAllocatedCapacity));
  fill("{{step limit}}", std::to_string(kMaxUnrolledSteps));
  fill("{{unrolled limit}}", std::to_string(kMaxUnrolledMib));
  return page;
}

}  // namespace poolprobe
