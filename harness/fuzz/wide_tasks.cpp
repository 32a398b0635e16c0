// Wide scenarios of many tasks: a long queue behind few workers, and a crowd of workers.
#include <deque>

#include "harness/fuzz/shapes.hpp"

namespace poolprobe::fuzz {
namespace {

// Every worker is held at a gate, except that one at a time is let go as far as the next task that
// holds it. So a spawned thread can fill the queue with no settling, and with no race.
class Backlog {
 public:
  explicit Backlog(Sheet& sheet) : sheet_(sheet), dice_(sheet.dice) {}

  void write() {
    const int capacity = many(dice_, 512);
    Json pool = is_plain_ ? Json{{"queue", "linked"}} : some_queue(dice_, capacity);
    has_priorities_ = pool["queue"] == "priority";
    const int workers = dice_.one_of({1, 1, 2, 3});
    pool["core"] = workers;
    pool["policy"] =
        is_plain_ ? "abort"
                  : dice_.one_of({"abort", "caller_runs", "discard", "discard_oldest", "custom"});
    takes_all_ = has_priorities_ || pool["policy"] != "abort" || !pool.contains("capacity");
    sheet_.scenario["pool"] = std::move(pool);
    if (!is_plain_ && dice_.percent(15)) watch_takes();
    sheet_.scenario["tasks"]["first{i}"] = Steps{sheet_.recorded(gate_wait("first{i}"))};
    sheet_.add(repeated(workers, {step_of("execute", "task", "first{i}")}));
    gates_.emplace_back("first1");

    add_burst();
    for (int moves = dice_.between(2, 7); moves > 0; --moves) {
      using Part = void (Backlog::*)();
      (this->*dice_.one_of<Part>({&Backlog::add_burst, &Backlog::add_burst, &Backlog::thin_out,
                                  &Backlog::thin_out, &Backlog::take_some, &Backlog::let_run,
                                  &Backlog::let_run}))();
      sheet_.look_at({"queue_size", "remaining_capacity", "task_count", "completed_task_count"});
    }
    end();
  }

 private:
  struct Burst {
    std::string name;  // with {i}
    int size = 0;
    bool has_futures = false;
  };

  // No policy can make this step run the task on the caller.
  const char* offering() const { return is_plain_ ? "execute" : "enqueue"; }

  void watch_takes() {
    const Json look = sheet_.recorded(step_of("observe", "of", {"active_count", "queue_size"}));
    sheet_.scenario["hooks"].push_back(
        {{"on", "before_take"}, {"calls", {1, 2, dice_.between(3, 99)}}, {"steps", Steps{look}}});
  }

  // A last digit of its own keeps every priority distinct.
  void give_priority(const std::string& task, const std::string& digits) {
    if (has_priorities_) sheet_.scenario["priorities"][task] = dice_.one_of({"", "-"}) + digits;
  }

  void add_burst() {
    const std::string digit = std::to_string(bursts_.size() + 1);
    Burst burst{"b" + digit + "-{i}", many(dice_, bursts_.empty() ? 1024 : 128)};
    give_priority(burst.name, "{i}" + digit);
    if (dice_.percent(10)) {
      sheet_.scenario["tasks"][burst.name] =
          Steps{sheet_.recorded(step_of("get_local")),
                dice_.one_of({step_of("set_local", "value", digit), step_of("remove_local")})};
    }
    const std::string action = dice_.one_of({"execute", "execute", "submit", "submit", offering()});
    burst.has_futures = action == "submit" && takes_all_;
    const Json step = sheet_.recorded(step_of(action.c_str(), "task", burst.name));
    const bool counts_down = dice_.percent(30);
    sheet_.spawn(
        {repeated(burst.size, {step}, counts_down ? burst.size : 1, counts_down ? -1 : 1)});
    bursts_.push_back(std::move(burst));
  }

  void thin_out() {
    const Burst& burst = dice_.one_of(bursts_);
    const int stride = dice_.one_of({1, 2, 3, 7, 50});
    const int first = dice_.between(1, burst.size);
    const bool goes_back = dice_.percent(40);
    const int times = 1 + (goes_back ? first - 1 : burst.size - first) / stride;
    const bool cancels = burst.has_futures && (is_plain_ || dice_.percent(60));
    if (is_plain_ && !cancels) return;
    Json step =
        step_of(cancels ? "cancel" : dice_.one_of({"remove", "queue_remove"}), "task", burst.name);
    if (!cancels) step["future"] = burst.has_futures;
    sheet_.spawn({repeated(std::min(times, 100), {sheet_.recorded(std::move(step))}, first,
                           goes_back ? -stride : stride)});
    if (cancels && !is_plain_ && dice_.percent(70)) sheet_.add(step_of("purge"));
  }

  void take_some() {
    if (is_plain_) return;
    if (dice_.percent(60)) return sheet_.record(step_of("drain", "limit", many(dice_, 256)));
    sheet_.spawn({repeated(many(dice_, 64), {sheet_.recorded(step_of("poll"))})});
    sheet_.record(step_of("peek"));
  }

  // The first task that holds the worker may be anywhere in the queue, or gone. The second is there
  // for a worker that found none.
  void let_run() {
    add_holder();
    if (bursts_.size() < 2 && dice_.percent(50)) add_burst();
    sheet_.add(step_of("open", "gate", gates_.front()));
    gates_.pop_front();
    add_holder();
  }

  void add_holder() {
    const std::string name = sheet_.fresh_name("hold");
    if (has_priorities_)
      sheet_.scenario["priorities"][name] = 10 * (++holders_ + 16 * dice_.between(0, 9));
    sheet_.scenario["tasks"][name] = Steps{sheet_.recorded(gate_wait(name))};
    sheet_.record(step_of(offering(), "task", name));
    gates_.push_back(name);
  }

  void end() {
    sheet_.look_at({"queue"});
    if (dice_.percent(50)) sheet_.add(step_of("shutdown"));
    const int way = dice_.between(1, 4);
    if (way == 1) {
      sheet_.record(step_of("shutdown_now"));
      if (!is_plain_)
        sheet_.record(step_of(dice_.one_of({"cancel_returned", "cancel_returned", "purge"})));
    } else {
      for (const std::string& gate : gates_) sheet_.add(step_of("open", "gate", gate));
    }
    sheet_.look_at({"started", "futures", "rejected", "completed_task_count", "is_terminated"});
  }

  Sheet& sheet_;
  Dice& dice_;
  const bool is_plain_ = dice_.percent(25);  // asks only for what a simple pool has
  bool has_priorities_ = false;
  bool takes_all_ = false;  // so that each submit gives a future
  int holders_ = 0;
  std::vector<Burst> bursts_;
  std::deque<std::string> gates_;
};

// One worker takes the whole list, so the winner and the order are certain.
void write_long_invocation(Sheet& sheet) {
  Dice& dice = sheet.dice;
  const int size = many(dice, 256);
  const bool any = dice.percent(50);
  sheet.scenario["pool"] = {{"kind", dice.one_of({"thread_pool", "fixed", "single", "scheduled"})}};
  Json& tasks = sheet.scenario["tasks"];
  tasks["first"] = Steps{gate_wait("go")};
  if (any || dice.percent(30)) tasks["t{i}"] = Steps{step_of("throw", "message", "t{i}")};
  const std::string odd_one = "t" + std::to_string(any ? size : dice.between(1, size));
  tasks[odd_one] = Steps{sheet.recorded(gate_wait("last"))};
  sheet.add(step_of("execute", "task", "first"));
  Json call =
      with(step_of(any ? "invoke_any" : "invoke_all", "tasks", Steps{"t{i}"}), "times", size);
  if (dice.percent(50)) call["timeout_ms"] = huge_millis(dice);
  const std::string caller = sheet.spawn({sheet.recorded(std::move(call))});
  // The cancels would race with a worker that the first of them had set free.
  if (dice.percent(30)) sheet.add(step_of("interrupt", "thread", caller));
  sheet.add(step_of("open", "gate", "go"));
  sheet.look_at({"started", "threads"});
  sheet.add(step_of("open", "gate", "last"));
  sheet.look_at({"started", "threads"});
}

}  // namespace

void write_backlog(Sheet& sheet) {
  sheet.dice.percent(15) ? write_long_invocation(sheet) : Backlog(sheet).write();
}

// Many workers move at once, so only counts are observed.
void write_crowd(Sheet& sheet) {
  Dice& dice = sheet.dice;
  const int max = many(dice, 64);
  const int core = dice.between(0, max);
  const int capacity = dice.between(0, 12);
  Json pool = {{"core", core}, {"max", max}, {"queue", "synchronous"}};
  if (capacity > 0)
    pool.update({{"queue", dice.one_of({"linked", "array"})}, {"capacity", capacity}});
  pool["keep_alive_ms"] = dice.percent(30) ? 0 : huge_millis(dice);
  sheet.scenario["pool"] = std::move(pool);
  const auto look = [&sheet] {
    sheet.look_at({"pool_size", "active_count", "largest_pool_size", "queue_size", "task_count",
                   "completed_task_count", "keep_alive_ms", "is_terminated"});
  };
  if (dice.percent(30)) sheet.record(step_of("prestart_all_core_threads"));
  sheet.scenario["tasks"]["t{i}"] = Steps{gate_wait("go")};
  const int size = max + dice.between(-3, 15);
  sheet.add(repeated(size, {sheet.recorded(step_of("submit", "task", "t{i}"))}));
  look();
  const int way = dice.between(1, 4);
  if (way == 1) sheet.record(step_of("shutdown_now"));
  if (way == 2) sheet.add(step_of("shutdown"));
  sheet.add(step_of("open", "gate", "go"));
  look();
  sheet.record(step_of("set", "core", dice.between(0, core)));
  sheet.record(step_of("set", "max", dice.between(1, max)));
  look();
  sheet.add(step_of("shutdown"));
  look();
}

}  // namespace poolprobe::fuzz
