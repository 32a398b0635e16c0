// Words the probe binaries' observations as the two Java programs worded theirs.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/suite/documented.hpp"

namespace poolprobe {
namespace {

// One scenario's observations, read by JSON pointer. What is absent reads as "?", so that a wrong
// probe gives a wrong line and not an error.
class Facts {
 public:
  Facts(const Json& observed, const char* id) : observations_(observed.value(id, Json())) {}

  Json at(const std::string& pointer) const {
    const Json::json_pointer path(pointer);
    return observations_.contains(path) ? observations_[path] : Json("?");
  }

  std::string text(const std::string& pointer) const {
    const Json value = at(pointer);
    return value.is_string() ? value.get<std::string>() : json_text(value);
  }

  std::vector<std::string> names(const std::string& pointer) const {
    if (!at(pointer).is_array()) return {"?"};
    std::vector<std::string> names(at(pointer).size());
    for (std::size_t i = 0; i < names.size(); ++i)
      names[i] = text(fmt::format("{}/{}", pointer, i));
    return names;
  }

  bool lists(const std::string& pointer, const std::string& name) const {
    const std::vector<std::string> all = names(pointer);
    return std::find(all.begin(), all.end(), name) != all.end();
  }

  // `yes` or `no` as the list holds the name; neither without a list.
  std::string choose(const std::string& pointer, const std::string& name, const char* yes,
                     const char* no) const {
    if (!at(pointer).is_array()) return "?";
    return lists(pointer, name) ? yes : no;
  }

  std::string admission(const std::string& pointer) const {
    if (at(pointer + "/threw") == "RejectedExecutionException") return "rejected";
    return at(pointer) == "ok" ? "accepted" : text(pointer);
  }

  std::string thrown(const std::string& pointer) const {
    return at(pointer).is_object() ? json_text(at(pointer + "/message")) : text(pointer);
  }

 private:
  Json observations_;
};

std::string graceful_line(const Facts& facts) {
  return fmt::format("shutdown(): new task {}, but queued task {}", facts.admission("/new_task"),
                     facts.choose("/end/started", "B", "still executed", "never executed"));
}

std::string now_line(const Facts& facts) {
  const bool threw = facts.at("/running_task/0").is_object();
  return fmt::format(
      "shutdownNow(): returned {} queued task ({}); running task {}",
      facts.at("/returned").is_array() ? json_text(facts.at("/returned").size()) : "?",
      facts.choose("/end/started", "B", "executed", "never executed"),
      threw ? "exited via " + facts.text("/running_task/0/threw")
            : "was " + facts.text("/running_task/0"));
}

std::string blind_line(const Facts& facts) {
  return "shutdownNow() on interrupt-blind task: worker alive after 300ms=" +
         facts.choose("/after_300ms/threads", "worker-1", "true", "false");
}

std::string execute_line(const Facts& facts) {
  const std::string worker = facts.text("/submit_threw/ran_on/A");
  return fmt::format("execute(throws): afterExecute received {}; worker thread {} {}",
                     facts.thrown("/execute_threw/after_execute/0/exception"), worker,
                     facts.choose("/execute_threw/threads", worker, "survived", "died"));
}

std::string replacement_line(const Facts& facts) {
  const std::string before = facts.text("/submit_threw/ran_on/A");
  const std::string after = facts.text("/submit_threw/ran_on/B");
  return fmt::format("{} worker for follow-up task: {} -> {}",
                     before == after ? "same" : "replacement", before, after);
}

std::string submit_line(const Facts& facts) {
  const std::string worker = facts.text("/submit_threw/ran_on/C");
  const std::string got =
      facts.at("/get").is_object()
          ? fmt::format("{}({})", facts.text("/get/threw"), facts.thrown("/get/cause"))
          : facts.text("/get");
  return fmt::format("submit(throws): afterExecute received {}; Future.get -> {}; worker {} {}",
                     facts.thrown("/submit_threw/after_execute/2/exception"), got, worker,
                     facts.choose("/submit_threw/threads", worker, "retained", "died"));
}

std::string caller_runs_line(const Facts& facts) {
  const Json thread = facts.at("/saturated/ran_on/C");
  return fmt::format("CallerRunsPolicy while RUNNING: third task {} on {} thread {}",
                     facts.choose("/end/started", "C", "executed", "never executed"),
                     thread == "main" ? "caller" : "pool", json_text(thread));
}

std::string after_shutdown_line(const Facts& facts) {
  const bool quiet = facts.at("/execute") == "ok";
  return fmt::format("CallerRunsPolicy after shutdown(): task {}{}, {} thrown",
                     quiet ? "silently " : "",
                     facts.choose("/end/started", "A", "executed", "discarded"),
                     quiet ? "no exception" : facts.text("/execute/threw"));
}

std::string discard_oldest_line(const Facts& facts) {
  return fmt::format("DiscardOldestPolicy: queue head B {}, newcomer D {}; order=[{}]",
                     facts.choose("/order/started", "B", "kept", "dropped"),
                     facts.lists("/order/started", "D") ? facts.admission("/newcomer") : "dropped",
                     fmt::join(facts.names("/order/started"), ", "));
}

std::string fourth_line(const Facts& facts) {
  const std::string fourth = facts.admission("/fourth");
  return fmt::format("{} core={} max={} queue={}: fourth task {}",
                     fourth == "rejected" ? "PASS" : "FAIL", facts.text("/queued_first/pool_size"),
                     facts.text("/then_grew/pool_size"), facts.names("/then_grew/queue").size(),
                     fourth);
}

std::string discarded_future_line(const Facts& facts) {
  const std::string state = facts.text("/end/futures/C");
  return fmt::format("{} DiscardPolicy leaves submitted Future {}",
                     state == "pending" && facts.at("/get") == "blocked" ? "PASS" : "FAIL",
                     state == "pending" ? "unfinished" : state);
}

}  // namespace

std::vector<std::string> transcript_lines(const Json& observed) {
  const Facts exceptions(observed, "exceptions/execute_vs_submit");
  return {"== 1. shutdown vs shutdownNow: queue draining and interruption scope ==",
          graceful_line({observed, "shutdown/graceful"}),
          now_line({observed, "shutdown/now"}),
          blind_line({observed, "shutdown/interrupt_blind"}),
          "== 2. task exception: execute vs submit, afterExecute observation ==",
          execute_line(exceptions),
          replacement_line(exceptions),
          submit_line(exceptions),
          "== 3. rejection: CallerRuns both branches and DiscardOldest head-drop ==",
          caller_runs_line({observed, "caller_runs/running"}),
          after_shutdown_line({observed, "caller_runs/after_shutdown"}),
          discard_oldest_line({observed, "discard_oldest/head_drop"}),
          fourth_line({observed, "admission/fourth_rejected"}),
          discarded_future_line({observed, "admission/discarded_future"})};
}

}  // namespace poolprobe
