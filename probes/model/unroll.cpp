#include "model/unroll.hpp"

#include <charconv>
#include <deque>
#include <set>

#include "model/patterns.hpp"
#include "model/shape.hpp"
#include "model/survey.hpp"

namespace poolprobe::model {
namespace {

// Where in the unrolling a copy is made.
struct Scope {
  std::optional<std::int32_t> round;
  int depth = 0;               // how many rounds lie around it
  bool records_lists = false;  // in a task's body or a hook

  Scope in_round(std::int32_t number) const { return {number, depth + 1, records_lists}; }
};

// A body, a priority or a hook that serves every task of some form of name.
struct Pattern {
  std::string_view section;
  const Node* entry = nullptr;
  std::string text;
  Position position;
  bool is_used = false;
};

class Unroller {
 public:
  explicit Unroller(const Document& document) : document_(document) {}

  std::pair<Node, Unrolling> run() && {
    const Node& typed = document_.root();
    Node root = shell_of(typed, {});
    for (const Node& member : typed.children) {
      if (is_among(member.key, kByTask) || member.key == "hooks") {
        begin_section(member);
      } else {
        refuse_patterns_in(member);
        root.children.push_back(member.key == "steps" ? main_steps(member)
                                                      : copy(member, type_of(member.key), {}));
      }
    }
    // A copy may name further tasks.
    for (; !new_tasks_.empty(); new_tasks_.pop_front()) copy_patterns_for(new_tasks_.front());
    for (const Pattern& pattern : patterns_) {
      if (!pattern.is_used)
        document_.fail_at(pattern.position,
                          "no step names a task that fits " + quote(pattern.text));
    }
    for (auto& [key, section] : sections_)
      root.children.push_back(in_typed_order(std::move(section)));
    for (auto& [name, parts] : parts_) {
      std::ranges::sort(parts, {}, [](const auto& each) { return each.first; });
      for (auto& [order, part] : parts) result_.folds[name].parts.push_back(std::move(part));
    }
    return {std::move(root), std::move(result_)};
  }

 private:
  static const Type& type_of(std::string_view key) {
    return *find_key(keys_of(kScenarioType), key)->type;
  }

  Node main_steps(const Node& typed) {
    Node steps = shell_of(typed, {});
    for (const Node& step : typed.children) {
      add_step(step, {}, steps);
      result_.last_steps.push_back(steps.children.size() - 1);
    }
    for (const Node& step : steps.children) {
      const auto [offset, round] = step.position;
      result_.main_steps.push_back(document_.path_to(step.position) + ", line " +
                                   std::to_string(document_.line_of(offset)) +
                                   (round ? ", round " + std::to_string(*round) : ""));
    }
    return steps;
  }

  void refuse_patterns_in(const Node& member) const {
    for (const Node& entry : member.children) {
      if (is_pattern(entry.key))
        document_.fail_key(entry,
                           "a key of " + quote(member.key) + " cannot have {i}; list each one");
    }
  }

  // Of bodies, priorities or hooks. Copies those for one task, and notes those for a pattern.
  void begin_section(const Node& typed) {
    Node& section = sections_[typed.key] = shell_of(typed, {});
    for (const Node& entry : typed.children) {
      listed_.emplace(typed.key, entry.key);
      if (is_pattern(entry.key)) {
        patterns_.push_back({typed.key, &entry, entry.key, entry.key_position});
      } else if (typed.key == "hooks" && is_hook_for_pattern(entry)) {
        patterns_.push_back(
            {typed.key, &entry, entry.at("task").text(), entry.at("task").position});
      } else {
        section.children.push_back(copy(entry, *type_of(typed.key).item, {.records_lists = true}));
      }
    }
  }

  void copy_patterns_for(const std::string& task) {
    std::map<std::string_view, const Pattern*> fitted;  // by section
    for (Pattern& pattern : patterns_) {
      spend(*pattern.entry, 1);
      const std::string_view digits = digits_in(task, pattern.text);
      if (digits.empty() || listed_.contains({pattern.section, task})) continue;
      pattern.is_used = true;
      if (std::from_chars(digits.begin(), digits.end(), task_round_).ec != std::errc())
        document_.fail_at(pattern.position,
                          "the number in " + quote(task) + " is too large for a round");
      Node node = copy(*pattern.entry, *type_of(pattern.section).item,
                       Scope{.records_lists = true}.in_round(task_round_));
      if (pattern.section != "hooks") {
        node.key = task;
        if (const auto [other, is_first] = fitted.emplace(pattern.section, &pattern); !is_first) {
          document_.fail_at(pattern.position, "task " + quote(task) + " fits both " +
                                                  quote(pattern.text) + " and " +
                                                  quote(other->second->text));
        }
      }
      sections_.at(pattern.section).children.push_back(std::move(node));
    }
  }

  // Hooks run in that order.
  static Node in_typed_order(Node section) {
    std::multimap<std::uint32_t, Node> by_place;
    for (Node& entry : std::exchange(section.children, {}))
      by_place.emplace(std::uint32_t{entry.position.offset}, std::move(entry));
    for (auto& [offset, entry] : by_place) section.children.push_back(std::move(entry));
    return section;
  }

  // The node without its children.
  Node shell_of(const Node& typed, const Scope& scope) {
    constexpr std::size_t kAroundAValue = 16;
    spend(typed, kAroundAValue + (typed.value.is_string() ? typed.text().size() : 0));
    return {.value = typed.value,
            .key = typed.key,
            .position = {typed.position.offset, scope.round},
            .key_position = {typed.key_position.offset, scope.round}};
  }

  void spend(const Node& typed, std::size_t bytes) {
    bytes_ += bytes;
    if (bytes_ <= kMaxUnrolledMib << 20) return;
    document_.fail(typed, "unrolled, the scenario is larger than the limit of " +
                              std::to_string(kMaxUnrolledMib) + " MiB");
  }

  Node copy(const Node& typed, const Type& type, const Scope& scope) {
    Node node = shell_of(typed, scope);
    if (type.form != Type::kWord && has_round(typed)) fill_in_round(node, type, scope);
    if (type.form == Type::kName && scope.round && node.text().find('{') != std::string::npos)
      document_.fail(node, quote(typed.text()) + " has a brace; only {i} can stand for the round");
    if ((type.roles & kStartsTask) != 0 && tasks_.insert(node.text()).second)
      new_tasks_.push_back(node.text());
    for (const Node& child : typed.children) {
      if (type.item == &kStepType) {
        add_step(child, scope, node);
      } else {
        const Type& inner = type.item ? *type.item : *find_key(keys_of(type), child.key)->type;
        node.children.push_back(copy(child, inner, scope));
      }
    }
    return node;
  }

  void fill_in_round(Node& node, const Type& type, const Scope& scope) const {
    if (!scope.round) {
      if (type.form == Type::kText) return;
      document_.fail(node, quote(node.text()) + " has {i}, but is in no repeat");
    }
    const std::string text = with_round(node.text(), std::to_string(*scope.round));
    node.value = text;
    if (type.form != Type::kInteger) return;
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc::result_out_of_range)
      document_.fail(node, text + " does not fit in 64 bits");
    if (error != std::errc() || end != text.data() + text.size())
      document_.fail(node, quote(text) + " is not an integer; only digits may stand by {i}");
    node.value = number;
  }

  void add_step(const Node& typed, const Scope& scope, Node& list) {
    const Step& step = *find_step(typed.at("do").text());
    if (step.recording == Step::kUnrolled) {
      return for_each_round(typed, scope, [&](const Scope& round) {
        for (const Node& inner : typed.at("steps").children) add_step(inner, round, list);
      });
    }
    if (++steps_ > kMaxUnrolledSteps) fail_too_many(outermost_ != nullptr ? *outermost_ : typed);
    Node node = shell_of(typed, scope);
    for (const Node& member : typed.children) {
      const Key& key = *find_key(step.keys, member.key);
      if (key.purpose == Key::kComment || key.name == "times") continue;
      const bool is_listed_often =
          (key.name == "tasks" || key.name == "of") && typed.find("times") != nullptr;
      node.children.push_back(is_listed_often ? long_list(typed, member, *key.type, scope)
                                              : copy(member, *key.type, scope));
      if (key.name == "as") name_a_part(node.children.back(), has_round(member), scope);
    }
    list.children.push_back(std::move(node));
  }

  Node long_list(const Node& step, const Node& typed, const Type& type, const Scope& scope) {
    Node list = shell_of(typed, scope);
    for_each_round(step, scope, [&](const Scope& round) {
      steps_ += std::max<std::size_t>(typed.children.size(), 1);
      if (steps_ > kMaxUnrolledSteps) fail_too_many(*outermost_);
      for (const Node& item : typed.children)
        list.children.push_back(copy(item, *type.item, round));
    });
    return list;
  }

  template <class Action>
  void for_each_round(const Node& step, const Scope& scope, Action action) {
    const auto argument = [&](const char* name, const Type& type) -> std::int64_t {
      const Node* typed = step.find(name);
      if (typed == nullptr) return 1;
      const Node node = copy(*typed, type, scope);
      check_range(document_, node, type, quote(name));
      return node.value;
    };
    const std::int64_t times = argument("times", kOrdinalType);
    const std::int64_t first = argument("from", kRoundType);
    const std::int64_t stride = argument("by", kSizeType);
    if (steps_ + times > kMaxUnrolledSteps) fail_too_many(outermost_ ? *outermost_ : step);
    const auto [least, most] = std::minmax({first, first + (times - 1) * stride});
    if (least < 0 || most > kSizeType.max) {
      document_.fail_at(Position{step.position.offset, scope.round},
                        "this reaches round " + std::to_string(least < 0 ? least : most) +
                            "; rounds go from 0 to " + std::to_string(kSizeType.max));
    }
    const Node* const outer = std::exchange(outermost_, outermost_ ? outermost_ : &step);
    for (std::int64_t round = 0; round < times; ++round)
      action(scope.in_round(static_cast<std::int32_t>(first + round * stride)));
    outermost_ = outer;
  }

  [[noreturn]] void fail_too_many(const Node& typed) const {
    document_.fail(typed, "unrolled, the scenario has more steps than the limit of " +
                              std::to_string(kMaxUnrolledSteps));
  }

  // Copies that would share a name each record under one of their own, and are folded afterwards.
  void name_a_part(Node& as, bool is_named_by_round, const Scope& scope) {
    if (scope.depth <= (is_named_by_round ? 1 : 0)) return;
    const std::string name = as.text();
    result_.folds[name].has_lists = scope.records_lists;
    auto& parts = parts_[name];
    as.value = name + "#" + std::to_string(parts.size() + 1);
    parts.push_back({{task_round_, parts.size()}, {as.text(), *scope.round}});
  }

  const Document& document_;
  Unrolling result_;
  std::size_t steps_ = 0;
  std::size_t bytes_ = 0;
  const Node* outermost_ = nullptr;  // of the repeats being unrolled
  std::map<std::string_view, Node> sections_;
  std::set<std::pair<std::string_view, std::string_view>> listed_;  // section and task, as typed
  std::vector<Pattern> patterns_;
  std::set<std::string> tasks_;
  std::deque<std::string> new_tasks_;
  std::int32_t task_round_ = 0;  // of the body or hook being copied
  using Order = std::pair<std::int32_t, std::size_t>;
  std::map<std::string, std::vector<std::pair<Order, Fold::Part>>> parts_;
};

}  // namespace

Unrolling unroll(Document& document) {
  auto [root, unrolling] = Unroller(document).run();
  document.unroll_to(std::move(root));
  return std::move(unrolling);
}

}  // namespace poolprobe::model
