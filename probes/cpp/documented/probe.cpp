#include "documented/probe.hpp"

#include <cstdio>
#include <cstdlib>

#include "runner/scenario_clock.hpp"

namespace poolprobe::runner {
namespace {

std::chrono::steady_clock::time_point scenario_start;

std::string letter_of(const juc::Label& label) { return {static_cast<char>(label.id)}; }

}  // namespace

juc::Labelled<std::function<std::string()>> Witness::task(char name, std::function<void()> body) {
  const juc::Label label{.id = name};
  const auto run = [this, letter = letter_of(label), body = std::move(body)] {
    const auto note = [&](const Json& outcome) {
      const std::lock_guard lock(mutex_);
      outcomes_[letter] = outcome;
    };
    {
      const std::lock_guard lock(mutex_);
      started_.push_back(letter);
      ran_on_[letter] = juc::Thread::current().get_name();
    }
    note("running");
    try {
      body();
    } catch (...) {
      note(describe_exception(std::current_exception()));
      throw;
    }
    note("returned");
    return letter;
  };
  return {label, run};
}

juc::ThreadFactory Witness::factory(const std::string& prefix) {
  const auto note_uncaught = [this](const juc::Thread& thread, const std::exception_ptr& thrown) {
    const std::lock_guard lock(mutex_);
    uncaught_.push_back({{"thread", thread.get_name()}, {"exception", describe_exception(thrown)}});
  };
  return [this, named = juc::named_thread_factory(prefix, note_uncaught)](juc::Task worker_loop) {
    return named([this, loop = std::move(worker_loop)]() mutable {
      const std::string name = juc::Thread::current().get_name();
      const std::shared_ptr<void> alive(nullptr, [&](void*) {
        const std::lock_guard lock(mutex_);
        threads_.erase(name);
      });
      {
        const std::lock_guard lock(mutex_);
        threads_.insert(name);
      }
      loop();
    });
  };
}

juc::Hooks Witness::hooks() {
  return {.after_execute = [this](const juc::Task& task, const std::exception_ptr& thrown) {
    const std::lock_guard lock(mutex_);
    after_execute_.push_back(
        {{"task", letter_of(task.label())}, {"exception", describe_exception(thrown)}});
  }};
}

Json names_in(const juc::BlockingQueue& queue) {
  Json names = Json::array();
  for (const auto& task : queue.snapshot(queue.kAll)) names.push_back(letter_of(task.label));
  return names;
}

Json names_in(const std::vector<juc::Task>& tasks) {
  Json names = Json::array();
  for (const juc::Task& task : tasks) names.push_back(letter_of(task.label()));
  return names;
}

std::string state_of(const juc::AnyFuture& future) {
  if (!future.is_done()) return "pending";
  if (future.is_cancelled()) return "cancelled";
  return outcome_of([&] { future.get(); }) == "ok" ? "done" : "failed";
}

void require_on_time(std::chrono::milliseconds nominal) {
  const std::chrono::duration<double, std::milli> late =
      std::chrono::steady_clock::now() - scenario_start - nominal;
  if (late.count() <= ScenarioClock::kMargin) return;
  print_answer({{"void", "the run fell " + std::to_string(static_cast<long>(late.count())) +
                             " ms behind the scenario's clock"}});
  std::_Exit(0);
}

int probe_main(int argc, char** argv, const std::map<std::string, Json (*)()>& scenarios) {
  const auto chosen = argc == 2 ? scenarios.find(argv[1]) : scenarios.end();
  if (chosen == scenarios.end()) {
    if (argc > 1) std::fprintf(stderr, "%s takes one of these scenarios:\n", argv[0]);
    for (const auto& [id, run] : scenarios) {
      std::fprintf(argc > 1 ? stderr : stdout, "%s\n", id.c_str());
    }
    return argc > 1 ? 2 : 0;
  }
  Json answer;
  const auto play = [&] {
    scenario_start = std::chrono::steady_clock::now();
    answer["observations"] = chosen->second();
  };
  const auto report = [&](const juc::Thread&, const std::exception_ptr& thrown) {
    answer = {{"error", juc::message_of(thrown)}};
  };
  juc::Thread::start({.name = "main", .body = play, .uncaught_exception_handler = report}).join();
  print_answer(answer);
  return 0;
}

}  // namespace poolprobe::runner
