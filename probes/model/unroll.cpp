#include "model/unroll.hpp"

#include <charconv>
#include <deque>
#include <set>

#include "model/shape.hpp"
#include "model/survey.hpp"

namespace poolprobe::model {
namespace {

constexpr std::string_view kByTask[] = {"tasks", "priorities"};

std::string with_round(std::string text, std::string_view number) {
  for (auto at = text.find(kRound); at != std::string::npos; at = text.find(kRound, at))
    text.replace(at, kRound.size(), number);
  return text;
}

// The digits that stand for `{i}` in `name`; empty if it does not fit the pattern.
std::string_view digits_in(std::string_view name, const std::string& pattern) {
  const std::size_t start = pattern.find(kRound);
  if (!name.starts_with(std::string_view(pattern).substr(0, start))) return {};
  const std::size_t end = std::min(name.find_first_not_of("0123456789", start), name.size());
  for (std::size_t length = 1; start + length <= end; ++length) {
    if (with_round(pattern, name.substr(start, length)) == name) return name.substr(start, length);
  }
  return {};
}

bool is_pattern(std::string_view name) { return name.find(kRound) != std::string_view::npos; }

bool is_hook_for_pattern(const Node& hook) {
  return hook.find("task") != nullptr && has_round(hook.at("task"));
}

// Whether `holds` for the node, or for any inside it.
bool any_within(const Node& node, const Type& type, bool (*holds)(const Node&, const Type&)) {
  if (holds(node, type)) return true;
  const Keys keys =
      type.form == Type::kStep ? find_step(node.at("do").text())->keys : keys_of(type);
  return std::ranges::any_of(node.children, [&](const Node& child) {
    return any_within(child, type.item ? *type.item : *find_key(keys, child.key)->type, holds);
  });
}

bool repeats(const Node& node, const Type& type) {
  return type.form == Type::kInteger ? has_round(node)
                                     : type.form == Type::kStep && node.find("times") != nullptr;
}

bool starts_a_pattern(const Node& node, const Type& type) {
  return (type.roles & kStartsTask) != 0 && has_round(node);
}

// Where in the unrolling a copy is made.
struct Scope {
  std::optional<std::int32_t> round;
  int depth = 0;               // how many rounds lie around it
  bool records_lists = false;  // in a task's body or a hook

  Scope in_round(std::int32_t number) const { return {number, depth + 1, records_lists}; }
};

class Unroller {
 public:
  explicit Unroller(const Document& document) : document_(document) {}

  std::pair<Node, Unrolling> run() && {
    const Node& typed = document_.root();
    Node root = shell_of(typed, {});
    for (const Node& member : typed.children) {
      if (member.key == "steps") {
        root.children.push_back(main_steps(member));
      } else if (!is_among(member.key, kByTask) && member.key != "hooks") {
        root.children.push_back(copy(member, type_of(member.key), {}));
      }
    }
    for (const std::string_view key : {"pools", "semaphores"}) {
      for (const Node& entry : section(document_, key)) {
        if (is_pattern(entry.key))
          document_.fail_key(entry, "a key of " + quote(key) + " cannot have {i}; list each one");
      }
    }
    add_what_tasks_need(root);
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

  // Bodies, priorities and hooks. One whose task has `{i}` is copied for each task so named, and a
  // copy may name further tasks.
  void add_what_tasks_need(Node& root) {
    std::map<std::string, Node> made;
    std::vector<std::pair<std::string_view, const Node*>> patterns;
    std::multimap<std::uint32_t, Node> hooks;  // they run in the order typed
    std::set<std::pair<std::string_view, std::string_view>> listed;
    for (const std::string_view key : kByTask) {
      for (const Node& entry : section(document_, key)) {
        Node& list = made.try_emplace(std::string(key), shell_of(document_.root().at(key), {}))
                         .first->second;
        listed.emplace(key, entry.key);
        if (is_pattern(entry.key)) {
          patterns.emplace_back(key, &entry);
        } else {
          list.children.push_back(copy(entry, *type_of(key).item, {.records_lists = true}));
        }
      }
    }
    for (const Node& hook : section(document_, "hooks")) {
      if (is_hook_for_pattern(hook)) {
        patterns.emplace_back("hooks", &hook);
      } else {
        hooks.emplace(hook.position.offset, copy(hook, kHookType, {.records_lists = true}));
      }
    }
    std::set<const Node*> used;
    for (; !new_tasks_.empty(); new_tasks_.pop_front()) {
      const std::string& task = new_tasks_.front();
      std::map<std::string_view, const Node*> matched;
      for (const auto& [key, typed] : patterns) {
        spend(*typed, 1);
        const std::string_view digits = digits_in(task, pattern_of(*typed));
        if (digits.empty() || listed.contains({key, task})) continue;
        used.insert(typed);
        if (std::from_chars(digits.begin(), digits.end(), task_round_).ec != std::errc())
          document_.fail(*typed, "the number in " + quote(task) + " is past the last round, " +
                                     std::to_string(kSizeType.max));
        Node node =
            copy(*typed, *type_of(key).item, Scope{.records_lists = true}.in_round(task_round_));
        if (key == "hooks") {
          hooks.emplace(typed->position.offset, std::move(node));
          continue;
        }
        if (const auto [other, is_first] = matched.emplace(key, typed); !is_first) {
          document_.fail_key(*typed, "task " + quote(task) + " fits both " + quote(typed->key) +
                                         " and " + quote(other->second->key));
        }
        node.key = task;
        made.at(std::string(key)).children.push_back(std::move(node));
      }
    }
    for (const auto& [key, typed] : patterns) {
      if (used.contains(typed)) continue;
      document_.fail_at(key == "hooks" ? typed->at("task").position : typed->key_position,
                        "no step names a task that fits " + quote(pattern_of(*typed)));
    }
    for (auto& [offset, hook] : hooks) {
      made.try_emplace("hooks", shell_of(document_.root().at("hooks"), {}))
          .first->second.children.push_back(std::move(hook));
    }
    for (auto& [key, node] : made) root.children.push_back(std::move(node));
  }

  static const std::string& pattern_of(const Node& typed) {
    return typed.key.empty() ? typed.at("task").text() : typed.key;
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
    if ((bytes_ += bytes) <= kMaxUnrolledMib << 20) return;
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
      const bool is_listed_often = key.name == "tasks" && typed.find("times") != nullptr;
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
  std::set<std::string> tasks_;
  std::deque<std::string> new_tasks_;
  std::int32_t task_round_ = 0;  // of the body or hook being copied
  using Order = std::pair<std::int32_t, std::size_t>;
  std::map<std::string, std::vector<std::pair<Order, Fold::Part>>> parts_;
};

}  // namespace

bool needs_unrolling(const Document& document) {
  if (any_within(document.root(), kScenarioType, repeats)) return true;
  // A body or a hook for "T{i}" is a pattern, unless other steps start tasks of such names.
  bool has_pattern = false;
  bool is_literal = any_within(document.root().at("steps"), kStepsType, starts_a_pattern);
  const auto note = [&](bool is_for_pattern, const Node& steps) {
    has_pattern = has_pattern || is_for_pattern;
    is_literal = is_literal || (!is_for_pattern && any_within(steps, kStepsType, starts_a_pattern));
  };
  for (const std::string_view key : kByTask) {
    for (const Node& entry : section(document, key)) note(is_pattern(entry.key), entry);
  }
  for (const Node& hook : section(document, "hooks"))
    note(is_hook_for_pattern(hook), hook.at("steps"));
  return has_pattern && !is_literal;
}

Unrolling unroll(Document& document) {
  auto [root, unrolling] = Unroller(document).run();
  document.unroll_to(std::move(root));
  return std::move(unrolling);
}

}  // namespace poolprobe::model
