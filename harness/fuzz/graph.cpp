// Graphs of stages. One thread acts at a time: the pool's only worker is held while others act, and
// runs only while main waits for it. So even who helps whom has one answer.
#include "harness/fuzz/shapes.hpp"
#include "model/language.hpp"

namespace poolprobe::fuzz {
namespace {

class GraphWriter {
 public:
  explicit GraphWriter(Sheet& sheet) : sheet_(sheet), dice_(sheet.dice) {}

  void write() {
    set_up_pool();
    hold_worker();
    for (int count = dice_.between(1, 3); count > 0; --count) add_source();
    for (int count = dice_.between(4, 24); count > 0; --count) make_a_move();
    while (!untouched_.empty() && dice_.percent(90)) complete(take_one(untouched_));
    while (!function_gates_.empty() && dice_.percent(90)) open_function_gate();
    let_worker_run();
    look();
  }

 private:
  void set_up_pool() {
    Json& pool = sheet_.scenario["pool"] = {{"core", 1}};
    if (has_blocking_functions_ || dice_.percent(50)) return;
    pool["capacity"] = dice_.between(1, 3);
    pool["policy"] = dice_.one_of({"abort", "caller_runs", "caller_runs", "discard_oldest"});
  }

  void make_a_move() {
    const int roll = dice_.between(1, 100);
    if (roll <= 55) return add_dependent();
    if (roll <= 60) return add_source();
    if (roll <= 70 && !untouched_.empty()) return complete(take_one(untouched_));
    if (roll <= 77) return complete(dice_.one_of(stages_));
    if (roll <= 85) return let_worker_run();
    if (roll <= 88 && !function_gates_.empty()) return open_function_gate();
    if (roll <= 95) return read(dice_.one_of(stages_));
    if (roll <= 98) return look();
    sheet_.record(dice_.one_of({step_of("shutdown"), step_of("shutdown_now"),
                                step_of("stop_gracefully", "timeout_ms", 0)}));
    is_shut_down_ = true;
  }

  std::string take_one(std::vector<std::string>& names) {
    std::swap(dice_.one_of(names), names.back());
    std::string name = std::move(names.back());
    names.pop_back();
    return name;
  }

  void hold_worker() {
    worker_gate_ = sheet_.fresh_name("held");
    sheet_.scenario["tasks"][worker_gate_] = {
        with(gate_wait(worker_gate_), "interruptible", false)};
    sheet_.record(step_of("execute", "task", worker_gate_));
  }

  void let_worker_run() {
    sheet_.add(step_of("open", "gate", worker_gate_));
    hold_worker();
  }

  void open_function_gate() { sheet_.add(step_of("open", "gate", take_one(function_gates_))); }

  Json new_stage(std::string_view op) {
    return {{"do", "stage"}, {"stage", sheet_.fresh_name("s")}, {"op", op}};
  }

  void add_source() {
    // A rejection would leave no stage for later steps to name.
    const bool is_async = !is_shut_down_ && !sheet_.scenario["pool"].contains("capacity") &&
                          !stages_.empty() && dice_.percent(50);
    Json step = new_stage(is_async ? dice_.one_of({"supply_async", "run_async"}) : "new");
    if (is_async) step["task"] = function();
    if (!is_async) untouched_.push_back(step["stage"]);
    add_stage(step);
  }

  void add_dependent() {
    const model::Word* op = nullptr;
    const auto ops = model::kStageOpType.words;
    while (op == nullptr || op->sources == 0)
      op = &ops[dice_.between(0, static_cast<int>(ops.size()) - 1)];
    Json step = new_stage(op->name);
    step["of"] = Json::array();
    const int sources = op->sources == model::kAnyNumber ? dice_.between(0, 5) : op->sources;
    while (std::cmp_less(step["of"].size(), sources)) step["of"].push_back(some_stage());
    if (op->sources != model::kAnyNumber && op->name != "copy") {
      step["task"] = function();
      step["async"] = dice_.percent(35);
      if (op->name.ends_with("compose")) step["returns"] = some_stage();
      if (sources == 1) perhaps_block(step);
    }
    add_stage(step);
  }

  // Only behind a pending source, so that main never runs it.
  void perhaps_block(Json& step) {
    if (!has_blocking_functions_ || untouched_.empty() || !dice_.percent(40)) return;
    step["of"][0] = dice_.one_of(untouched_);
    function_gates_.push_back(sheet_.fresh_name("gate"));
    Json& body = sheet_.scenario["tasks"][step["task"].get<std::string>()];
    if (body.is_null()) body = Json::array();
    body.insert(body.begin(), with(gate_wait(function_gates_.back()), "interruptible", false));
  }

  // A woken waiter runs whatever is left, so it must be the oldest of those that wait.
  void add_stage(const Json& step) {
    sheet_.add(step);
    stages_.push_back(step["stage"]);
    if (!dice_.percent(10)) return;
    const char* wait = dice_.one_of({"join", "get"});
    sheet_.spawn({sheet_.recorded(step_of(wait, "stage", stages_.back()))});
  }

  // The first and the latest are favoured, which gives wide graphs and deep ones.
  const std::string& some_stage() {
    const int roll = dice_.between(1, 100);
    return roll <= 20 ? stages_.front() : roll <= 45 ? stages_.back() : dice_.one_of(stages_);
  }

  std::string function() {
    std::string name = sheet_.fresh_name("f");
    Steps body;
    if (!has_blocking_functions_ && dice_.percent(15))
      body.push_back(sheet_.recorded(completion_of(some_stage())));
    if (dice_.percent(5)) {
      Json inner = with(new_stage("handle"), "task", sheet_.fresh_name("f"));
      body.push_back(with(std::move(inner), "of", Json::array({some_stage()})));
    }
    if (dice_.percent(15)) {
      const char* type = dice_.one_of({"illegal_state", "illegal_state", "cancellation"});
      body.push_back(with(step_of("throw", "message", name), "type", type));
    }
    if (!body.empty()) sheet_.scenario["tasks"][name] = std::move(body);
    return name;
  }

  Json completion_of(const std::string& stage) {
    const int roll = dice_.between(1, 100);
    const std::string text = sheet_.fresh_name("v");
    return with(roll <= 60   ? step_of("complete", "value", text)
                : roll <= 85 ? step_of("complete_exceptionally", "message", text)
                             : step_of("cancel", "interrupt", roll % 2 == 0),
                "stage", stage);
  }

  void complete(const std::string& stage) {
    std::erase(untouched_, stage);
    Json step = sheet_.recorded(completion_of(stage));
    has_blocking_functions_ ? void(sheet_.spawn({step})) : sheet_.add(step);
  }

  void read(const std::string& stage) {
    const Json later = step_of("complete_on_timeout", "timeout_ms", kHourMs);
    const Json step =
        dice_.one_of({step_of("get_now"), step_of("get", "timeout_ms", 0),
                      step_of("or_timeout", "timeout_ms", kHourMs), with(later, "value", "late")});
    sheet_.record(with(step, "stage", stage));
  }

  void look() { sheet_.look_at({"stages", "stage_calls", "ran_on", "queue"}); }

  Sheet& sheet_;
  Dice& dice_;
  const bool has_blocking_functions_ = dice_.percent(30);
  std::vector<std::string> stages_;
  std::vector<std::string> untouched_;  // from `new`, and not yet completed
  std::vector<std::string> function_gates_;
  std::string worker_gate_;
  bool is_shut_down_ = false;
};

}  // namespace

void write_graph(Sheet& sheet) { GraphWriter(sheet).write(); }

}  // namespace poolprobe::fuzz
