// Reads a load file, with the checks that look at more than one value.
#include "model/load.hpp"

#include <algorithm>
#include <cmath>

#include "model/shape.hpp"

namespace poolprobe {
namespace model {
namespace {

// Adds the member if it is not there. It then counts as typed where its object was.
Node& member_of(Node& object, const std::string& key) {
  const auto found = std::ranges::find(object.children, key, &Node::key);
  if (found != object.children.end()) return *found;
  return object.children.emplace_back(
      Node{Json::object(), {}, key, object.position, object.position});
}

// So that a file with an array queue and a capacity can be tried with a synchronous queue.
void drop_keys_ruled_out(Node& pool, const LoadSetting& setting) {
  if (setting.section != LoadSetting::kPool || !setting.value.is_string()) return;
  std::erase_if(pool.children, [&setting](const Node& member) {
    const Key* key = find_key(keys_of(kPoolType), member.key);
    return key && key->only_if.key == setting.key &&
           !is_among(setting.value.get<std::string>(), key->only_if.words);
  });
}

Node with_settings(Node root, const std::vector<LoadSetting>& settings) {
  for (const LoadSetting& setting : settings) drop_keys_ruled_out(member_of(root, "pool"), setting);
  for (const LoadSetting& setting : settings) {
    Node& section = member_of(root, setting.section == LoadSetting::kPool ? "pool" : "semaphores");
    member_of(section, setting.key).value = setting.value;
  }
  return root;
}

Load::Pool pool_from(const Json& plain) {
  Load::Pool pool{.kind = plain.at("kind"),
                  .core = plain.value("core", 1),
                  .max = plain.value("max", plain.value("core", 1)),
                  .keep_alive_ms = plain.value("keep_alive_ms", std::int64_t{0}),
                  .allow_core_timeout = plain.value("allow_core_timeout", false),
                  .queue = plain.value("queue", "linked"),
                  .fair = plain.value("fair", false),
                  .policy = plain.value("policy", "abort")};
  if (pool.kind == "cached") {
    pool.core = 0;
    pool.max = std::numeric_limits<int>::max();
    pool.queue = "synchronous";
  }
  if (pool.kind == "scheduled") pool.max = std::max(pool.core, 1);
  if (pool.queue == "synchronous") pool.capacity = 0;
  if (plain.contains("capacity") && pool.queue != "priority")
    pool.capacity = plain["capacity"].get<int>();
  return pool;
}

class LoadReader {
 public:
  explicit LoadReader(const Document& document) : document_(document) {}

  Load read(const std::string& default_title) const {
    Load load{.title = plain_.value("title", default_title),
              .pool = read_pool(),
              .traffic = read_traffic(),
              .may_miss_percent = plain_.at("may_miss_percent")};
    limit_length("semaphores", kMaxLoadParts, "semaphores");
    for (const auto& [name, permits] : plain_.at("semaphores").items()) {
      load.semaphores.push_back({name, permits});
    }
    limit_length("task", kMaxLoadParts, "parts");
    for (const Node& part : root_.at("task").children) {
      load.task.push_back(read_part(part, plain_.at("task").at(load.task.size()), load));
    }
    if (plain_.contains("bytes")) load.bytes = plain_["bytes"].get<std::int64_t>();
    if (plain_.contains("queue_budget_ms"))
      load.queue_budget_ms = plain_["queue_budget_ms"].get<double>();
    return load;
  }

 private:
  // Fails at the key's value or, if that is a default, at the object.
  void require(bool holds, const Node& object, std::string_view key,
               const std::string& rule) const {
    const Node* member = object.find(key);
    if (!holds) document_.fail(member ? *member : object, quote(key) + " " + rule);
  }

  void limit_length(const std::string& key, std::size_t most, const std::string& items) const {
    require(plain_.at(key).size() <= most, root_, key,
            "has more than the limit of " + std::to_string(most) + " " + items);
  }

  // A scenario may observe that a constructor throws. A load would have nothing to play on.
  Load::Pool read_pool() const {
    const Node& node = root_.at("pool");
    const Json& plain = plain_.at("pool");
    Load::Pool pool = pool_from(plain);
    require(pool.core >= 0, node, "core", "must not be negative");
    require(pool.max >= 1, node, node.find("max") ? "max" : "core", "leaves the pool no thread");
    require(pool.max >= pool.core, node, "max",
            "must be at least \"core\", which is " + std::to_string(pool.core));
    require(pool.keep_alive_ms >= 0, node, "keep_alive_ms", "must not be negative");
    require(pool.keep_alive_ms > 0 || !pool.allow_core_timeout, node, "keep_alive_ms",
            "must be above 0 when core threads may time out");
    require(plain.value("capacity", 1) >= 1, node, "capacity",
            "must be at least 1; the queue that stores nothing is \"synchronous\"");
    require(!node.find("as"), node, "as", "does not apply to a load, which records no outcome");
    return pool;
  }

  std::vector<Load::Phase> read_traffic() const {
    limit_length("traffic", kMaxLoadPhases, "phases");
    std::vector<Load::Phase> traffic;
    double seconds = 0;
    double tasks = 0;
    for (const Node& node : root_.at("traffic").children) {
      const Json& plain = plain_.at("traffic").at(traffic.size());
      const Load::Phase phase{plain.at("seconds"), plain.at("per_second"),
                              plain.at("arrivals") == "even"};
      require(phase.seconds >= 0.001, node, "seconds", "must be at least 0.001");
      seconds += phase.seconds;
      tasks += phase.seconds * phase.per_second;
      limit_traffic(node, seconds, kMaxLoadSeconds, "seconds");
      limit_traffic(node, tasks, kMaxLoadTasks, "tasks");
      traffic.push_back(phase);
    }
    require(tasks > 0, root_, "traffic", "brings no task: every \"per_second\" is 0");
    return traffic;
  }

  void limit_traffic(const Node& phase, double sum, std::int64_t most, const char* unit) const {
    if (sum <= static_cast<double>(most)) return;
    document_.fail(phase, "with this phase the traffic comes to " +
                              std::to_string(std::llround(std::ceil(sum))) + " " + unit +
                              ", past the limit of " + std::to_string(most) +
                              "; play a shorter stretch of it");
  }

  Load::Part read_part(const Node& node, const Json& plain, const Load& load) const {
    Load::Part part{.ms = plain.at("ms")};
    if (plain.at("spread") == "exponential") part.spread = Load::Part::kExponential;
    if (plain.at("spread") == "lognormal") {
      part.spread = Load::Part::kLognormal;
      part.sigma = sigma_of(node, plain.at("p99_ms").get<double>() / part.ms);
    }
    if (const Node* holds = node.find("holds"))
      part.holds = index_of(*holds, names_of(load.semaphores));
    return part;
  }

  // Solves ln(p99 / mean) = z sigma - sigma^2 / 2 for the smaller sigma.
  double sigma_of(const Node& part, double p99_over_mean) const {
    constexpr double kZ = 2.3263478740408408;  // the normal distribution's 99th percentile
    const double square = kZ * kZ - 2 * std::log(p99_over_mean);
    require(p99_over_mean >= 1 && square >= 0, part, "p99_ms",
            "must be from 1 to 14.9 times \"ms\": a lognormal spread has no longer tail");
    return kZ - std::sqrt(square);
  }

  std::size_t index_of(const Node& holds, const std::vector<std::string_view>& names) const {
    const auto found = std::ranges::find(names, holds.text());
    if (found != names.end()) return found - names.begin();
    document_.fail(holds, "semaphore " + quote(holds.text()) + R"( is not a key of "semaphores")" +
                              suggestion(holds.text(), names));
  }

  const Document& document_;
  const Node& root_ = document_.root();
  const Json plain_ = check_shape(document_, kLoadType);
};

}  // namespace
}  // namespace model

Load parse_load(std::string_view text, const std::string& origin,
                const std::vector<LoadSetting>& settings) {
  model::Document document(text, origin, model::kMaxScenarioMib);
  if (const model::Node* steps = document.root().find("steps")) {
    document.fail_key(
        *steps, R"(this is a scenario; a load file has "traffic" and "task" in place of "steps")");
  }
  if (!settings.empty()) document.unroll_to(model::with_settings(document.root(), settings));
  return model::LoadReader(document).read(origin);
}

}  // namespace poolprobe
