// A run from its set-up to its clean-up.
#include "runner/run.hpp"

namespace poolprobe::runner {

Run::Run(const Json& scenario, const PoolMaker& make_pool, Environment& environment)
    : scenario_(scenario),
      make_pool_(make_pool),
      environment_(environment),
      clock_([&environment] { return environment.milliseconds(); }) {
  slots_.try_emplace("", *this, "", scenario.at("pool"));
  for (const auto& [key, pool] : scenario.at("pools").items()) {
    slots_.try_emplace(key, *this, key, pool);
  }
  for (const auto& [name, permits] : scenario.at("semaphores").items()) {
    semaphores_.try_emplace(name, permits.get<int>());
  }
  collect_names(scenario.at("steps"));
  for (const Json& body : scenario.at("tasks")) collect_names(body);
  for (const Json& hook : scenario.at("hooks")) {
    hooks_[hook.at("on")][hook.value("task", "")].push_back(&hook);
    collect_names(hook.at("steps"));
  }
  for (auto& [key, slot] : slots_) {
    for (const double keep_alive : slot.keep_alives()) clock_.add_keep_alive(keep_alive);
  }
}

Run::~Run() = default;

void Run::fail(const std::string& reason) const {
  environment_.abort("error", reason);
  std::terminate();  // g++ does not trust [[noreturn]] on a virtual function
}

void Run::collect_names(const Json& steps) {
  const auto add_task = [this](const std::string& name) {
    if (task_ids_.try_emplace(name, task_names_.size()).second) task_names_.push_back(name);
  };
  for (const Json& step : steps) {
    for (const auto& [key, value] : step.get_ref<const Json::object_t&>()) {
      if (key == "task") add_task(value);
      if (key == "gate") gates_.try_emplace(value, 1);
      if (key == "stage" && !stage_scheduler_) make_stage_scheduler();
      if (key == "steps") collect_names(value);
      if (key == "tasks") std::ranges::for_each(value, add_task);
      if (key == "branches") {
        for (const Json& branch : value) collect_names(branch);
      }
      if (key == "do" && value == "set") slot_of(step).note_set_step(step);
    }
  }
}

bool Run::construct_pools() {
  for (auto& [key, slot] : slots_) {
    std::exception_ptr refusal;
    try {
      slot.construct(make_pool_);
    } catch (const Unsupported& lack) {
      unsupported_ = lack.what();  // no step has run, so a server can clean up and go on
      return false;
    } catch (...) {
      refusal = std::current_exception();
      end_if_short_of_threads(refusal);
    }
    if (const auto name = slot.settings().find("as"); name != slot.settings().end()) {
      const std::lock_guard lock(mutex_);
      records_.observations[name->get<std::string>()] =
          refusal ? describe_exception(refusal) : Json("ok");
    } else if (refusal) {
      fail("the pool's constructor threw " + describe_exception(refusal).dump() + "; " +
           juc::message_of(refusal));
    }
    if (refusal) return false;
  }
  return true;
}

void Run::play() {
  constexpr std::size_t kMostFrames = 200;
  {
    const std::lock_guard lock(mutex_);
    main_ = records_.latest_actor_named["main"] = &records_.actors.emplace_back("main");
  }
  become(*main_);
  if (!construct_pools()) return;
  environment_.settle();
  const Json options = scenario_.value("options", Json::object());
  const auto chosen_steps = options.value("trace_steps", std::set<std::size_t>());
  std::size_t frames_left = options.value("trace", false) ? kMostFrames : 0;
  std::size_t index = 0;
  for (const Json& step : scenario_.at("steps")) {
    with_records([this](Records& records, ScenarioClock& clock) {
      clock.forgive_lateness(main_->time.time, records.live_workers > 0);
    });
    Scope scope{.place = "(steps[" + std::to_string(index) + "])"};
    try {
      run_step(step, scope);
    } catch (...) {
      fail("steps[" + std::to_string(index) + "] threw " +
           describe_exception(std::current_exception()).dump() + " and has no `as` to record it; " +
           juc::message_of(std::current_exception()));
    }
    environment_.settle();
    if (frames_left > 0 && (chosen_steps.empty() || chosen_steps.contains(index))) {
      --frames_left;
      Json frame = trace_frame(*this);
      if (!chosen_steps.empty()) frame["step"] = index;
      with_records([&](Records& records, auto&) { records.trace.push_back(std::move(frame)); });
    }
    with_records([this](Records&, ScenarioClock& clock) {
      clock.advance(main_->time);
      clock.note_settled(&main_->time);
    });
    end_if_void();
    ++index;
  }
}

Json Run::answer() {
  const std::lock_guard lock(mutex_);
  frozen_ = true;
  if (!unsupported_.empty()) return {{"unsupported", unsupported_}};
  Json answer;
  answer["observations"] = std::move(records_.observations);
  if (!records_.missing_fields.empty()) answer["missing"] = records_.missing_fields;
  if (!records_.trace.empty()) answer["trace"] = std::move(records_.trace);
  return answer;
}

void Run::clean_up() {
  // A frozen run skips every step, so one interrupt is enough to unwind a thread.
  for (auto& [name, gate] : gates_) gate.count_down();
  std::vector<juc::Thread> others;
  with_records([&](Records& records, auto&) {
    for (const Actor& actor : records.actors) {
      if (actor.thread && &actor != main_) others.push_back(*actor.thread);
    }
  });
  for (const juc::Thread& thread : others) thread.interrupt();
  // An interrupt does not end a `join`.
  for (const StagePtr& stage : with_records([](Records& all, auto&) { return all.every_stage; }))
    stage->cancel(false);
  environment_.settle();
  for (auto& [key, slot] : slots_) slot.stop();
  environment_.settle();
  stage_scheduler_.reset();
  for (auto& [key, slot] : slots_) slot.destroy();
  environment_.settle();
}

PoolSlot& Run::slot_of(const Json& step) { return slots_.at(step.value("pool", "")); }

Json Run::names_of(const std::vector<JobId>& jobs) const {
  Json names = Json::array();
  for (const JobId job : jobs) names.push_back(name_of(job));
  return names;
}

Job Run::job(const std::string& task) {
  const JobId id = id_of(task);
  return {.id = id, .priority = scenario_.at("priorities").value(task, 0), .body = [this, id] {
            return run_body(name_of(id));
          }};
}

FuturePtr Run::find_future(const std::string& task) {
  const std::lock_guard lock(mutex_);
  const auto found = records_.futures.find(task);
  return found != records_.futures.end() ? found->second : nullptr;
}

FuturePtr Run::future(const std::string& task) {
  FuturePtr found = find_future(task);
  if (!found) fail("task " + task + " has no future yet");
  return found;
}

void Run::remember_future(const std::string& task, FuturePtr future) {
  const std::lock_guard lock(mutex_);
  records_.futures[task].swap(future);  // the old one dies after the unlock
}

}  // namespace poolprobe::runner
