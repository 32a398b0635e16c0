// Wide scenarios of things that wait: many threads for one event, and many timers in one queue.
#include <map>

#include "harness/fuzz/shapes.hpp"

namespace poolprobe::fuzz {
namespace {

// Threads w1, w2, ... begin `wait` in turn, some of them with an extreme timeout, and a few are
// then interrupted. Returns how many were started.
int add_waiters(Sheet& sheet, const Json& untimed, const Json& timed) {
  Dice& dice = sheet.dice;
  int started = 0;
  for (int groups = dice.between(1, 3); groups > 0; --groups) {
    const int form = dice.between(untimed.is_null() ? 2 : 1, 4);
    const Json wait = form == 1 ? untimed
                                : with(timed, "timeout_ms",
                                       form == 2 && started > 0 ? hugely_negative_millis(dice)
                                                                : huge_millis(dice));
    const int size = dice.percent(15) ? many(dice, 32) : dice.between(1, 5);
    const Json spawn = {
        {"do", "spawn"}, {"thread", "w{i}"}, {"steps", Steps{sheet.recorded(wait)}}};
    sheet.add(repeated(size, {spawn}, started + 1));
    started += size;
  }
  for (int count = dice.between(0, 3); count > 0; --count)
    sheet.add(step_of("interrupt", "thread", "w" + std::to_string(dice.between(1, started))));
  sheet.look_at({"threads"});
  return started;
}

void wait_for_a_future(Sheet& sheet) {
  Dice& dice = sheet.dice;
  if (dice.percent(30))
    sheet.scenario["tasks"]["first"].push_back(step_of("throw", "message", "m"));
  sheet.add(step_of("submit", "task", "queued"));
  const char* task = dice.one_of({"first", "queued"});
  add_waiters(sheet, step_of("get", "task", task), step_of("get", "task", task));
  const int way = dice.between(1, 4);
  if (way == 1) sheet.record(with(step_of("cancel", "task", task), "interrupt", dice.percent(50)));
  if (way == 2) {
    sheet.record(step_of("shutdown_now"));
    sheet.record(step_of("cancel_returned"));
  }
}

void wait_for_termination(Sheet& sheet) {
  add_waiters(sheet, Json(), step_of("await_termination"));
  sheet.record(step_of(sheet.dice.one_of({"shutdown", "shutdown_now"})));
}

void wait_for_completions(Sheet& sheet) {
  const int waiters = add_waiters(sheet, step_of("completion_take"), step_of("completion_poll"));
  sheet.add(step_of("open", "gate", "go"));
  sheet.add(
      repeated(sheet.dice.between(1, waiters), {step_of("completion_submit", "task", "c{i}")}));
}

void wait_for_tasks(Sheet& sheet) {
  const int waiters = add_waiters(sheet, step_of("take"), step_of("poll"));
  sheet.add(repeated(sheet.dice.between(1, waiters),
                     {sheet.recorded(step_of("enqueue", "task", "q{i}"))}));
}

void wait_for_room(Sheet& sheet, int capacity) {
  Dice& dice = sheet.dice;
  if (capacity > 0) sheet.add(repeated(capacity, {step_of("submit", "task", "q{i}")}));
  add_waiters(sheet, step_of("put", "task", "p{i}"), step_of("enqueue", "task", "p{i}"));
  for (int moves = dice.between(1, 5); moves > 0; --moves) {
    const int way = dice.between(capacity > 0 ? 1 : 3, 4);
    if (way <= 2) {
      const std::string task = "q" + std::to_string(dice.between(1, capacity));
      sheet.record(way == 1 ? with(step_of("remove", "task", task), "future", true)
                            : step_of("cancel", "task", task));
      if (way == 2) sheet.add(step_of("purge"));
    } else {
      sheet.record(way == 3 ? step_of("poll") : step_of("drain", "limit", dice.between(1, 9)));
    }
    sheet.look_at({"queue", "threads"});
  }
}

// Timers are whole hours apart, so that the time which the steps take cannot reorder them.
class Timers {
 public:
  explicit Timers(Sheet& sheet) : sheet_(sheet), dice_(sheet.dice) {}

  void write() {
    sheet_.scenario["pool"] = {{"kind", "scheduled"}};
    sheet_.scenario["tasks"]["first"] = Steps{gate_wait("go")};
    sheet_.add(step_of("execute", "task", "first"));
    if (dice_.percent(40)) sheet_.add(step_of("open", "gate", "go"));
    removes_on_cancel_ = dice_.percent(60);
    sheet_.add(step_of("set", "remove_on_cancel", removes_on_cancel_));
    for (int rounds = dice_.between(1, 3); rounds > 0; --rounds) {
      Steps steps;
      for (int count = many(dice_, dice_.percent(10) ? 256 : 32); count > 0; --count)
        add_timer(steps);
      for (int count = dice_.between(0, static_cast<int>(queued_.size())); count > 0; --count)
        take_out(std::next(queued_.begin(), dice_.between(0, static_cast<int>(queued_.size()) - 1)),
                 steps);
      // Only the head shows whether the queue is still in order.
      for (int count = rounds > 1 ? 5 : 60; count > 0 && queued_.size() > 2; --count) {
        steps.push_back(sheet_.recorded(step_of("peek")));
        take_out(queued_.begin(), steps);
      }
      sheet_.spawn(std::move(steps));
      sheet_.look_at({"queue", "queue_size", "task_count"});
    }
    sheet_.add(step_of("set", "run_delayed_after_shutdown", dice_.percent(50)));
    sheet_.add(step_of("shutdown"));
    sheet_.look_at({"queue", "futures"});
  }

 private:
  using Queue = std::map<std::int64_t, std::string>;  // by hours

  void add_timer(Steps& steps) {
    // Java orders delays wrongly once two of them differ by 2^63 ns.
    constexpr std::int64_t kLongestMs = (1LL << 62) / 1'000'000;
    const std::int64_t delay_ms = dice_.percent(5) ? std::min(huge_millis(dice_), kLongestMs)
                                                   : std::int64_t{kHourMs} * dice_.between(1, 5000);
    const std::int64_t hours = (delay_ms + kHourMs / 2) / kHourMs;
    if (queued_.contains(hours)) return;
    const std::string name = queued_[hours] = sheet_.fresh_name("t");
    Json step = {{"do", "schedule"}, {"task", name}, {"delay_ms", delay_ms}};
    if (dice_.percent(20)) {
      step["do"] = dice_.one_of({"schedule_at_fixed_rate", "schedule_with_fixed_delay"});
      step["period_ms"] = huge_millis(dice_);
    }
    steps.push_back(std::move(step));
    if (dice_.percent(5))
      steps.push_back(sheet_.recorded({{"do", "get_delay"}, {"task", name}, {"unit_ms", kHourMs}}));
  }

  void take_out(Queue::iterator timer, Steps& steps) {
    if (dice_.percent(50)) {
      steps.push_back(step_of("cancel", "task", timer->second));
      if (!removes_on_cancel_) steps.push_back(step_of("purge"));
    } else {
      steps.push_back(with(step_of("remove", "task", timer->second), "future", true));
    }
    queued_.erase(timer);
  }

  Sheet& sheet_;
  Dice& dice_;
  bool removes_on_cancel_ = false;
  Queue queued_;
};

}  // namespace

// The pool's one worker is held until the end.
void write_waiters(Sheet& sheet) {
  Dice& dice = sheet.dice;
  const int event = dice.between(1, 7);
  Json pool = Json::object();
  int capacity = 0;
  if (event >= 5) {
    capacity = dice.between(0, 5);
    pool["queue"] = capacity == 0 ? "synchronous" : dice.one_of({"linked", "array"});
    if (capacity > 0) pool["capacity"] = capacity;
    if (pool["queue"] != "linked") pool["fair"] = dice.percent(50);
  } else {
    pool["kind"] = dice.one_of({"thread_pool", "scheduled", "single"});
  }
  sheet.scenario["pool"] = std::move(pool);
  sheet.scenario["tasks"]["first"] = Steps{gate_wait("go")};
  sheet.add(step_of("submit", "task", "first"));
  if (event <= 2) wait_for_a_future(sheet);
  if (event == 3) wait_for_termination(sheet);
  if (event == 4) wait_for_completions(sheet);
  if (event == 5) wait_for_tasks(sheet);
  if (event >= 6) wait_for_room(sheet, capacity);
  sheet.look_at({"threads"});
  sheet.add(step_of("open", "gate", "go"));
  sheet.look_at({"threads", "started", "futures", "is_terminated"});
}

void write_timers(Sheet& sheet) { Timers(sheet).write(); }

}  // namespace poolprobe::fuzz
