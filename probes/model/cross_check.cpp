#include "model/cross_check.hpp"

#include "model/language.hpp"

namespace poolprobe::model {
namespace {

using NameSet = std::set<std::string_view>;

std::string hint(std::string_view name, const NameSet& choices) {
  return suggestion(name, std::vector(choices.begin(), choices.end()));
}

// "worker" for "worker-12"; empty for a name that no factory would give.
std::string_view numbered_stem(std::string_view name) {
  const std::size_t dash = name.find_last_not_of("0123456789");
  const bool numbered = dash != std::string_view::npos && name[dash] == '-' &&
                        dash + 1 < name.size() && name[dash + 1] != '0';
  return numbered ? name.substr(0, dash) : std::string_view();
}

class CrossChecker {
 public:
  CrossChecker(const Document& document, const Json& plain, const Survey& survey)
      : document_(document), plain_(plain), survey_(survey) {}

  void check_tasks() const {
    const NameSet started = startable_tasks();
    for (const Node& task : section(document_, "tasks")) {
      require(task.key, task.key_position, started, "task",
              "is listed, but no step that can be reached hands it to a pool or runs it");
    }
    refuse_lookalikes(kStartsTask, keys_in("tasks"), "task", "has no body");
    const NameSet handed = named(kHandsOver);
    for (const Node& task : section(document_, "priorities")) {
      require(task.key, task.key_position, handed, "task",
              "has a priority, but no step hands it to a pool");
    }
    require_all(kRemoves, handed, "task", "is removed, but no step hands it to a pool");
    require_all(kNeedsFuture, named(kMakesFuture), "task",
                "has no future: no step submits or schedules it");
    require_all(kNeedsTimer, named(kMakesTimer), "task", "has no delay: no step schedules it");
    require_all(kNeedsStage, named(kMakesStage), "stage", "is made by no step");
  }

  void check_priorities() const {
    bool used = plain_.at("pool").value("queue", "") == "priority";
    for (const Json& pool : plain_.at("pools"))
      used = used || pool.value("queue", "") == "priority";
    if (used || plain_.at("priorities").empty()) return;
    document_.fail_key(document_.root().at("priorities"),
                       R"("priorities" has no effect: no pool has the queue "priority")");
  }

  void check_hooks() const {
    const NameSet hooked_futures = named(kMakesHookedFuture);
    const NameSet handed = named(kHandsOver);
    std::map<std::string_view, NameSet> handed_to;
    for (const Mention& mention : survey_.mentions) {
      if (mention.roles & kHandsOver) handed_to[mention.pool].insert(mention.name->text());
    }
    for (const Node& hook : section(document_, "hooks")) {
      const bool on_done = hook.at("on").text() == "done";
      if (on_done && hooked_futures.empty()) {
        document_.fail(hook.at("on"), R"(this hook can never run: no step is a "make_future")");
      }
      const Node* task = hook.find("task");
      if (!task) continue;
      const std::string_view pool = pool_of(hook);
      if (on_done) {
        require(task->text(), task->position, hooked_futures, "task",
                R"(is hooked on "done", but no "make_future" names it)");
      } else {
        require(task->text(), task->position,
                survey_.pools_requeued_to.contains(pool) ? handed : handed_to[pool], "task",
                "is hooked, but no step hands it to " + describe_pool(pool));
      }
    }
  }

  void check_gates_and_semaphores() const {
    require_all(kOpensGate, named(kAwaitsGate), "gate", "is opened but awaited nowhere");
    refuse_lookalikes(kAwaitsGate, named(kOpensGate), "gate", "is never opened");
    require_all(kUsesSemaphore, keys_in("semaphores"), "semaphore",
                R"(is not a key of "semaphores")");
  }

  void check_threads() const {
    NameSet stems = worker_stems();
    if (survey_.has_race) stems.insert("race");
    NameSet threads = named(kNamesThread);
    threads.insert("main");
    for (const Mention& mention : survey_.mentions) {
      if (!(mention.roles & (kNamesThread | kNeedsThread))) continue;
      const std::string& name = mention.name->text();
      const bool given_by_runner = name == "main" || stems.contains(numbered_stem(name));
      if ((mention.roles & kNamesThread) && given_by_runner) {
        document_.fail(*mention.name, "the name " + quote(name) + " belongs to another thread");
      }
      if (given_by_runner || threads.contains(name)) continue;
      std::vector<std::string> first_workers;
      for (const std::string_view stem : stems) first_workers.push_back(std::string(stem) + "-1");
      threads.insert(first_workers.begin(), first_workers.end());
      document_.fail(*mention.name, "no thread is named " + quote(name) + hint(name, threads));
    }
  }

 private:
  NameSet named(unsigned roles) const {
    NameSet names;
    for (const Mention& mention : survey_.mentions) {
      if (mention.roles & roles) names.insert(mention.name->text());
    }
    return names;
  }

  NameSet keys_in(std::string_view key) const {
    NameSet names;
    for (const Node& member : section(document_, key)) names.insert(member.key);
    return names;
  }

  // A task that only its own body hands over never starts.
  NameSet startable_tasks() const {
    std::multimap<std::string_view, std::string_view> starts;
    for (const Mention& mention : survey_.mentions) {
      if (mention.roles & kStartsTask) starts.emplace(mention.within, mention.name->text());
    }
    NameSet reached;
    std::vector<std::string_view> pending(1);
    while (!pending.empty()) {
      const auto [first, last] = starts.equal_range(pending.back());
      pending.pop_back();
      for (auto start = first; start != last; ++start) {
        if (reached.insert(start->second).second) pending.push_back(start->second);
      }
    }
    return reached;
  }

  NameSet worker_stems() const {
    NameSet stems = {plain_.at("pool").at("name").get_ref<const std::string&>()};
    for (const Node& pool : section(document_, "pools")) {
      const auto& name = plain_.at("pools").at(pool.key).at("name").get_ref<const std::string&>();
      if (stems.insert(name).second) continue;
      document_.fail_key(pool, "two pools name their workers " + quote(name + "-1") +
                                   " and so on; give this one another \"name\"");
    }
    stems.merge(named(kNamesWorkers));
    return stems;
  }

  void require(std::string_view name, Position position, const NameSet& known,
               const std::string& noun, const std::string& fault) const {
    if (known.contains(name)) return;
    document_.fail_at(position, noun + " " + quote(name) + " " + fault + hint(name, known));
  }

  void require_all(unsigned roles, const NameSet& known, const std::string& noun,
                   const std::string& fault) const {
    for (const Mention& mention : survey_.mentions) {
      if (mention.roles & roles) {
        require(mention.name->text(), mention.name->position, known, noun, fault);
      }
    }
  }

  // A task without a body and a gate that stays shut are both legal, so a slip in such a name
  // shows only when it differs from a known one in nothing but case or separators.
  void refuse_lookalikes(unsigned roles, const NameSet& known, const std::string& noun,
                         const std::string& fault) const {
    std::map<std::string, std::string_view> by_letters;
    for (const std::string_view name : known) by_letters.emplace(folded(name), name);
    for (const Mention& mention : survey_.mentions) {
      const std::string& name = mention.name->text();
      if (!(mention.roles & roles) || known.contains(name)) continue;
      if (const auto twin = by_letters.find(folded(name)); twin != by_letters.end()) {
        require(name, mention.name->position, {twin->second}, noun, fault);
      }
    }
  }

  const Document& document_;
  const Json& plain_;
  const Survey& survey_;
};

}  // namespace

void cross_check(const Document& document, const Json& plain, const Survey& survey) {
  const CrossChecker checker(document, plain, survey);
  checker.check_tasks();
  checker.check_priorities();
  checker.check_hooks();
  checker.check_gates_and_semaphores();
  checker.check_threads();
}

}  // namespace poolprobe::model
