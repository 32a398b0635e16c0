#include "tools/explorer/execution.hpp"

#include "harness/subjects/folding.hpp"

namespace poolprobe::explorer {
namespace {

class VirtualEnvironment final : public runner::Environment, public Scheduler::Watcher {
 public:
  VirtualEnvironment(const Scenario& scenario, const Exemptions& exemptions, Strategy& strategy,
                     Trace* trace)
      : scenario_(scenario), exemptions_(exemptions), trace_(trace), scheduler_(strategy, *this) {}

  Execution execute() {
    result_.violation = scheduler_.run([this] { play(); });
    if (result_.violation) *result_.violation = with_typed_steps(scenario_, *result_.violation);
    result_.choices = scheduler_.choices();
    return std::move(result_);
  }

 private:
  void play() {
    static const runner::PoolMaker make_pool = [](runner::Context& context) {
      return std::make_unique<runner::JucPool>(context);
    };
    // On this thread's own stack, so that an abandoned run is not destroyed.
    runner::Run run(scenario_.plain, make_pool, *this);
    Invariants invariants(run, exemptions_);
    run_ = &run;
    invariants_ = &invariants;
    if (!scenario_.has_race) scheduler_.explore(/*timeouts_race=*/false);
    run.play();
    scheduler_.stop_exploring();
    invariants_ = nullptr;
    result_.observations = std::move(run.answer()["observations"]);
    fold_observations(scenario_, result_.observations);
    run.clean_up();
    run_ = nullptr;
  }

  void enforce(Invariants::Violation (Invariants::*check)()) {
    if (invariants_ == nullptr) return;
    scheduler_.unobserved([&] {
      if (const auto violation = (invariants_->*check)()) scheduler_.abandon(*violation);
    });
  }

  bool is_tracing() const { return trace_ != nullptr && scheduler_.is_exploring(); }

  void settle() override {
    scheduler_.settle();
    enforce(&Invariants::check_when_settled);
  }

  [[noreturn]] void abort(const std::string& /*kind*/, const std::string& reason) override {
    result_.is_scenario_mistake = true;
    scheduler_.abandon(reason);
  }

  // Virtual time is never late, so the run's own check for that is kept at a standstill.
  double milliseconds() override { return 0; }
  runner::Actor*& actor() override { return scheduler_.current().actor; }
  void jitter() override { scheduler_.read(History{}); }
  void race_begins() override { scheduler_.explore(/*timeouts_race=*/true); }
  void records_used() override { scheduler_.write_at_once(records_); }

  void step_begins(const Json& step) override {
    if (!is_tracing()) return;
    const std::string subject = step.value("task", step.value("gate", ""));
    trace_->add(scheduler_.current(),
                step.value("do", "") + (subject.empty() ? "" : " ") + subject);
  }

  void note(runner::Fate fate, const std::string& task) override {
    if (invariants_ != nullptr) invariants_->note(fate, task);
  }

  void task_ends(const std::string& task, bool was_interrupted) override {
    if (is_tracing()) {
      trace_->add(scheduler_.current(), "ran " + task + (was_interrupted ? ", interrupted" : ""));
    }
    if (was_interrupted && invariants_ != nullptr) {
      scheduler_.unobserved([&] { invariants_->note_interrupted(task); });
    }
  }

  void after_write() override { enforce(&Invariants::check_at_any_time); }

  void before_switch(const VirtualThread& from) override {
    if (is_tracing()) trace_->thread_stops(from);
  }

  void time_passed(std::int64_t nanos) override {
    if (is_tracing()) trace_->time_passed(nanos);
  }

  std::string describe_deadlock() override {
    return invariants_ != nullptr ? run_->describe_waits() : "the pool could not be destroyed";
  }

  const Scenario& scenario_;
  const Exemptions& exemptions_;
  Trace* const trace_;
  Scheduler scheduler_;
  History records_ = 0;
  runner::Run* run_ = nullptr;
  Invariants* invariants_ = nullptr;
  Execution result_;
};

}  // namespace

Execution execute(const Scenario& scenario, const Exemptions& exemptions, Strategy& strategy,
                  Trace* trace) {
  return VirtualEnvironment(scenario, exemptions, strategy, trace).execute();
}

}  // namespace poolprobe::explorer
