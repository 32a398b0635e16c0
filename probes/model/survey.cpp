#include "model/survey.hpp"

#include "model/language.hpp"
#include "model/meaning.hpp"

namespace poolprobe::model {
namespace {

struct Place {
  std::string_view owner;  // "main", "task", "thread" or a hook point
  std::string_view within;
};

class Surveyor {
 public:
  Surveyor(const Document& document, const Json& plain, const Unrolling& unrolling)
      : document_(document), plain_(plain), typed_(unrolling.typed) {
    for (const auto& [name, fold] : unrolling.folds) {
      for (const Fold::Part& part : fold.parts) folded_into_.emplace(part.name, name);
    }
  }

  Survey run() {
    const Node& root = document_.root();
    visit_pool(root.at("pool"), "");
    for (const Node& pool : section(document_, "pools")) visit_pool(pool, pool.key);
    record(root.at("pool"), kPoolType, plain_.at("pool"));
    visit_steps(root.at("steps"), plain_.at("steps"), {"main", {}});
    for (const Node& task : section(document_, "tasks")) {
      visit_steps(task, plain_.at("tasks").at(task.key), {"task", task.key});
    }
    const std::vector<Node>& hooks = section(document_, "hooks");
    for (std::size_t i = 0; i < hooks.size(); ++i) visit_hook(hooks[i], i);
    check_whole();
    return std::move(survey_);
  }

 private:
  const Json& settings_of(std::string_view pool) const {
    return pool.empty() ? plain_.at("pool") : plain_.at("pools").at(std::string(pool));
  }

  void visit_pool(const Node& node, std::string_view pool) {
    const Json& settings = settings_of(pool);
    if (settings.value("policy", "") == "custom") custom_pools_.insert(pool);
    const Node* capacity = node.find("capacity");
    if (capacity && settings.at("queue") != "linked" && capacity->value > kMaxAllocatedCapacity) {
      document_.fail(*capacity, "\"capacity\" is out of range: this queue allocates it at once, " +
                                    ("so the limit is " + std::to_string(kMaxAllocatedCapacity)));
    }
  }

  void check_pool_exists(const Node& node) const {
    const Node* pool = node.find("pool");
    if (!pool || plain_.at("pools").contains(pool->text())) return;
    std::vector<std::string_view> known;
    for (const Node& other : section(document_, "pools")) known.emplace_back(other.key);
    document_.fail(*pool, quote(pool->text()) + " is not a key of \"pools\"" +
                              (known.empty() ? "; for the main pool, leave \"pool\" out"
                                             : suggestion(pool->text(), known)));
  }

  void check_kind(Names kinds, std::string_view pool, Position position, std::string_view noun,
                  std::string_view name) const {
    const auto& kind = settings_of(pool).at("kind").get_ref<const std::string&>();
    if (kinds.empty() || is_among(kind, kinds)) return;
    document_.fail_at(position, describe_pool(pool) + " is of kind " + quote(kind) +
                                    ", which has no " + std::string(noun) + " " + quote(name) +
                                    "; that needs " + alternatives(kinds));
  }

  void visit_hook(const Node& hook, std::size_t index) {
    check_pool_exists(hook);
    const Node& point = hook.at("on");
    check_kind(find_word(kHookPointType, point.text())->kinds, pool_of(hook), point.position,
               "hook", point.text());
    Place place{point.text(), {}};
    if (const Node* task = hook.find("task")) place.within = task->text();
    visit_steps(hook.at("steps"), plain_.at("hooks").at(index).at("steps"), place);
  }

  void visit_steps(const Node& list, const Json& plain, const Place& place) {
    bool requeued = false;
    for (std::size_t i = 0; i < list.children.size(); ++i) {
      const Node& node = list.children[i];
      visit_step(node, plain.at(i), place);
      if (node.at("do").text() == "requeue" && std::exchange(requeued, true)) {
        document_.fail(node, "a hook can requeue the rejected task only once");
      }
    }
  }

  void visit_step(const Node& node, const Json& plain, const Place& place) {
    const Node& verb = node.at("do");
    const Step& step = *find_step(verb.text());
    check_place(node, step, place);
    check_pool_exists(node);
    const std::string_view pool = pool_of(node);
    check_kind(step.kinds, pool, verb.position, "step", step.name);
    record(node, kStepType, plain);
    const Mention context{plain.value("future", false) ? kNeedsFuture : 0U, nullptr, pool,
                          place.within};
    for (const Key& key : step.arguments) {
      const Node* argument = node.find(key.name);
      if (!argument) continue;
      check_kind(key.kinds, pool, argument->key_position, "setting", key.name);
      visit_argument(*argument, *key.type, plain.at(argument->key), context);
    }
    if (step.name == "stage") check_sources(node, plain);
    if (step.name == "race") survey_.has_race = true;
    if (step.name == "requeue") survey_.pools_requeued_to.insert(pool);
    if ((step.effects & kHalts) != 0) halted_pools_.insert(pool);
    if ((step.effects & kUsesReturned) != 0) uses_of_returned_.push_back(&node);
  }

  void visit_argument(const Node& node, const Type& type, const Json& plain,
                      const Mention& context) {
    if (&type == &kStepsType) {
      visit_steps(node, plain, {"thread", context.within});
    } else if (type.form == Type::kList) {
      for (std::size_t i = 0; i < node.children.size(); ++i) {
        visit_argument(node.children[i], *type.item, plain.at(i), context);
      }
    } else if (type.form == Type::kName) {
      survey_.mentions.push_back({type.roles | context.roles, &node, context.pool, context.within});
    } else if (&type == &kFieldType) {
      check_kind(find_word(type, node.text())->kinds, context.pool, node.position, "field",
                 node.text());
    } else if (&type == &kPolicyType && node.text() == "custom") {
      custom_pools_.insert(context.pool);
    }
  }

  void check_sources(const Node& node, const Json& plain) const {
    const Word& op = *find_word(kStageOpType, node.at("op").text());
    const auto given = static_cast<int>(plain.at("of").size());
    if (op.sources == kAnyNumber || op.sources == given) return;
    const Node* sources = node.find("of");
    document_.fail(sources ? *sources : node, quote(op.name) + " needs " +
                                                  std::to_string(op.sources) + " in \"of\", not " +
                                                  std::to_string(given));
  }

  void check_place(const Node& node, const Step& step, const Place& place) const {
    if (!step.only_in.empty() && !is_among(place.owner, step.only_in)) {
      document_.fail(node.at("do"), quote(step.name) + " is allowed only " + where_allowed(step));
    }
    if (const Node* runs = node.find("runs"); runs && place.owner != "task") {
      document_.fail_key(*runs,
                         "\"runs\" is allowed only on a task body's own steps; a hook has "
                         "\"calls\"");
    }
  }

  void record(const Node& node, const Type& type, const Json& plain) {
    const Node* as = node.find("as");
    if (!as) return;
    const auto folded = folded_into_.find(as->text());
    const std::string& name = folded != folded_into_.end() ? folded->second : as->text();
    const auto [owner, is_new] = recorded_at_.emplace(name, node.position.offset);
    if (!is_new && (folded == folded_into_.end() || owner->second != node.position.offset)) {
      document_.fail(*as, "two steps record " + quote(name) + "; the other is on line " +
                              std::to_string(document_.line_of(owner->second)));
    }
    if (!is_new) return;
    const Json& shown = typed_.is_null() ? plain : typed_.at(document_.pointer_to(node.position));
    const bool has_own_round = node.position.round && folded == folded_into_.end();
    survey_.recorders.emplace(name,
                              Recorder{document_.path_to(node.position), summary_line(shown, type),
                                       document_.line_of(node.position.offset),
                                       static_cast<int>(survey_.recorders.size()),
                                       has_own_round ? node.position.round : std::nullopt});
  }

  void check_whole() const {
    const Node& steps = document_.root().at("steps");
    if (survey_.recorders.empty()) {
      document_.fail_key(steps, "the scenario records nothing; give a step an \"as\"");
    }
    if (steps.children.empty() && !plain_.at("pool").contains("as")) {
      document_.fail(steps, "\"steps\" may be empty only when the pool has an \"as\"");
    }
    for (const Node& hook : section(document_, "hooks")) {
      if (hook.at("on").text() != "rejected" || custom_pools_.contains(pool_of(hook))) continue;
      document_.fail(hook.at("on"), "this hook can never run: " + describe_pool(pool_of(hook)) +
                                        " never has the policy \"custom\"");
    }
    for (const Node* step : uses_of_returned_) {
      if (halted_pools_.contains(pool_of(*step))) continue;
      document_.fail(step->at("do"), quote(step->at("do").text()) +
                                         " needs a \"shutdown_now\" of " +
                                         describe_pool(pool_of(*step)));
    }
  }

  const Document& document_;
  const Json& plain_;
  const Json& typed_;  // null if nothing was unrolled
  Survey survey_;
  std::map<std::string, std::string> folded_into_;
  std::map<std::string, std::uint32_t> recorded_at_;
  std::set<std::string_view> custom_pools_;
  std::set<std::string_view> halted_pools_;
  std::vector<const Node*> uses_of_returned_;
};

}  // namespace

Survey survey_steps(const Document& document, const Json& plain, const Unrolling& unrolling) {
  return Surveyor(document, plain, unrolling).run();
}

std::string_view pool_of(const Node& node) {
  const Node* pool = node.find("pool");
  return pool ? pool->text() : std::string_view();
}

std::string describe_pool(std::string_view pool) {
  return pool.empty() ? "the pool" : "the pool " + quote(pool);
}

const std::vector<Node>& section(const Document& document, std::string_view key) {
  static const std::vector<Node> none;
  const Node* node = document.root().find(key);
  return node ? node->children : none;
}

}  // namespace poolprobe::model
