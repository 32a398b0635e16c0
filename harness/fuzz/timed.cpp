// Scenarios in which deadlines run out.
//
// Time is cut into beats. Main acts on the beat and every deadline falls half-way between two, so
// no look can race with one.
#include "harness/fuzz/shapes.hpp"

namespace poolprobe::fuzz {
namespace {

constexpr int kBeatMs = 100;

// From a beat to half-way between two, `beats` whole ones later.
int off_beat_ms(int beats) { return beats * kBeatMs + kBeatMs / 2; }

template <class Action>
void play_beats(Sheet& sheet, const std::vector<std::string>& fields, Action on_beat) {
  const int beats = sheet.dice.between(3, 5);
  for (int beat = 0; beat < beats; ++beat) {
    on_beat(beat);
    sheet.look_at(fields);
    sheet.add(step_of("sleep", "ms", kBeatMs));
    sheet.look_at(fields);
  }
}

// Tasks that each wait at a gate of their own.
class Held {
 public:
  explicit Held(Sheet& sheet) : sheet_(sheet) {}

  std::string make(bool fails = false) {
    std::string name = sheet_.fresh_name("t");
    Json& body = sheet_.scenario["tasks"][name] = Steps{sheet_.recorded(gate_wait(name))};
    if (fails) body.push_back(step_of("throw", "message", name));
    closed_.push_back(name);
    return name;
  }

  void open_one() {
    if (closed_.empty()) return;
    const auto gate =
        closed_.begin() + sheet_.dice.between(0, static_cast<int>(closed_.size()) - 1);
    sheet_.add(step_of("open", "gate", *gate));
    closed_.erase(gate);
  }

 private:
  Sheet& sheet_;
  std::vector<std::string> closed_;
};

// Each task has a worker at once, so no cancel can race with a start.
Json wait_on_tasks(Sheet& sheet, Held& held, bool only_gets) {
  Dice& dice = sheet.dice;
  const int kind = only_gets ? 2 : dice.between(1, 6);
  if (kind == 1) return step_of("await_termination");
  if (kind <= 3) {
    const std::string task = held.make(dice.percent(30));
    sheet.add(step_of(kind == 2 ? "submit" : "completion_submit", "task", task));
    return kind == 2 ? step_of("get", "task", task) : step_of("completion_poll");
  }
  std::vector<std::string> tasks;
  for (int count = dice.between(2, 4); count > 0; --count)
    tasks.push_back(held.make(dice.percent(75)));
  return step_of(kind == 4 ? "invoke_all" : "invoke_any", "tasks", tasks);
}

void write_task_timeouts(Sheet& sheet) {
  Dice& dice = sheet.dice;
  sheet.scenario["pool"] = {{"core", 40}};
  const bool only_gets = dice.percent(20);  // which is all that a simple pool has
  Held held(sheet);
  play_beats(sheet, {"threads", "outcomes", "active_count"}, [&](int beat) {
    for (int count = dice.between(0, 2); count > 0; --count) held.open_one();
    for (int count = dice.between(beat == 0 ? 1 : 0, beat < 2 ? 2 : 1); count > 0; --count) {
      const Json wait = wait_on_tasks(sheet, held, only_gets);
      sheet.spawn({sheet.recorded(with(wait, "timeout_ms", off_beat_ms(dice.between(0, 3))))});
    }
  });
}

void write_queue_timeouts(Sheet& sheet) {
  Dice& dice = sheet.dice;
  Json pool = {{"queue", dice.one_of({"linked", "array", "synchronous"})}};
  if (pool["queue"] != "synchronous") pool["capacity"] = dice.between(1, 2);
  if (pool["queue"] != "linked") pool["fair"] = dice.percent(50);
  sheet.scenario["pool"] = std::move(pool);
  sheet.scenario["semaphores"]["permits"] = 0;
  const int putting = dice.one_of({15, 85});
  play_beats(sheet, {"threads", "queue", "permits"}, [&](int) {
    for (int count = dice.between(1, 4); count > 0; --count) {
      const bool waits = dice.percent(70);
      // Those that do not wait go the other way, and so serve those that do.
      Json call = dice.percent(waits ? putting : 100 - putting)
                      ? step_of("enqueue", "task", sheet.fresh_name("t"))
                      : step_of("poll");
      if (dice.percent(20)) call = step_of(waits ? "acquire" : "release", "semaphore", "permits");
      if (waits) call["timeout_ms"] = off_beat_ms(dice.between(0, 3));
      sheet.spawn({sheet.recorded(std::move(call))});
    }
  });
}

void add_timer(Sheet& sheet, Held& held, std::vector<std::string>& timers) {
  Dice& dice = sheet.dice;
  const char* action =
      dice.one_of({"schedule", "schedule_at_fixed_rate", "schedule_with_fixed_delay"});
  // A fixed delay counts from the end of a run, and a gate would put that on the beat.
  const bool is_held = std::string_view(action) != "schedule_with_fixed_delay" && dice.percent(25);
  const std::string name = is_held ? held.make() : sheet.fresh_name("t");
  if (!is_held && dice.percent(35))
    sheet.scenario["tasks"][name].push_back(step_of("sleep", "ms", kBeatMs * dice.between(1, 2)));
  if (dice.percent(20)) {
    sheet.scenario["tasks"][name].push_back(
        with(step_of("throw", "message", name), "runs", Steps{dice.between(1, 3)}));
  }
  Json step = {{"do", action}, {"task", name}, {"delay_ms", off_beat_ms(dice.between(0, 2))}};
  if (step["do"] != "schedule") step["period_ms"] = kBeatMs * dice.between(1, 2);
  sheet.add(std::move(step));
  timers.push_back(name);
}

}  // namespace

void write_timeouts(Sheet& sheet) {
  (sheet.dice.percent(65) ? write_task_timeouts : write_queue_timeouts)(sheet);
}

// Of workers that time out together any may be the one to stay, so only counts are observed.
void write_keep_alives(Sheet& sheet) {
  Dice& dice = sheet.dice;
  const int core = dice.between(0, 2);
  Json pool = {{"core", core},
               {"max", core + dice.between(1, 4)},
               {"keep_alive_ms", off_beat_ms(dice.between(0, 2))},
               {"allow_core_timeout", dice.percent(30)},
               {"queue", dice.one_of({"linked", "array", "synchronous"})},
               {"policy", "discard"}};
  if (pool["queue"] != "synchronous") pool["capacity"] = 1;
  sheet.scenario["pool"] = std::move(pool);
  Held held(sheet);
  play_beats(sheet, {"pool_size", "active_count", "queue_size", "threads_created"}, [&](int beat) {
    for (int count = beat == 0 ? dice.between(2, 7) : dice.one_of({0, 0, 1, 2}); count > 0; --count)
      sheet.add(step_of("execute", "task", held.make()));
    for (int count = dice.between(0, 4); count > 0; --count) held.open_one();
    const int change = dice.between(1, 10);
    if (change == 1) sheet.add(step_of("set", "keep_alive_ms", off_beat_ms(dice.between(0, 2))));
    if (change == 2) sheet.add(step_of("set", "allow_core_timeout", dice.percent(70)));
    if (change == 3) sheet.add(step_of("set", "core", dice.between(0, core)));
  });
}

// There is a worker for each timer, so that two which are due together do not compete.
void write_series(Sheet& sheet) {
  Dice& dice = sheet.dice;
  const int most = dice.between(1, 4);
  sheet.scenario["pool"] = {{"kind", "scheduled"}, {"core", most}};
  sheet.add(step_of("prestart_all_core_threads"));
  for (const char* policy :
       {"remove_on_cancel", "run_delayed_after_shutdown", "run_periodic_after_shutdown"})
    sheet.add(step_of("set", policy, dice.percent(50)));
  Held held(sheet);
  std::vector<std::string> timers;
  bool is_open = true;
  play_beats(sheet, {"runs", "futures", "queue_size", "active_count", "completed_task_count"},
             [&](int) {
               while (is_open && std::ssize(timers) < most && (timers.empty() || dice.percent(60)))
                 add_timer(sheet, held, timers);
               if (dice.percent(40)) held.open_one();
               const int move = dice.between(1, 10);
               const std::string& timer = dice.one_of(timers);
               if (move <= 2)
                 sheet.record(with(step_of("cancel", "task", timer), "interrupt", move == 1));
               if (move == 3)
                 sheet.record({{"do", "get_delay"}, {"task", timer}, {"unit_ms", kBeatMs}});
               if (move == 4 && std::exchange(is_open, false)) sheet.add(step_of("shutdown"));
             });
}

}  // namespace poolprobe::fuzz
