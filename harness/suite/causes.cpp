#include "harness/suite/causes.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <map>

#include "harness/suite/known_failures.hpp"
#include "harness/suite/schedule.hpp"
#include "harness/suite/steps.hpp"
#include "harness/suite/variations.hpp"

namespace poolprobe {
namespace {

std::size_t steps_in(const Result& result) {
  std::size_t steps = 0;
  for_each_step(*result.scenario, [&steps](const Json&) { ++steps; });
  return steps;
}

bool is_quick(const Result& result) {
  constexpr std::size_t kMostSteps = 100;
  return !is_timed(*result.scenario) && steps_in(result) <= kMostSteps;
}

VariationSet with(VariationSet set, std::size_t variation) {
  set.insert(variation);
  return set;
}

// Whether adding the variation makes the scenario fail. Every time, since `base` may make it racy.
bool is_spoilt_by(std::size_t variation, const VariationSet& base, const Result& result) {
  constexpr int kRuns = 8;
  const auto fails = [&result](const VariationSet& set) {
    return run_varied(set, result).status == Status::failed;
  };
  for (int run = 0; run < kRuns; ++run) {
    if (!fails(with(base, variation)) || fails(base)) return false;
  }
  return true;
}

// One failure, and what has been tried on it. One thread at a time works on each.
class Failure {
 public:
  explicit Failure(const Result& result) : result_(&result), steps_(steps_in(result)) {}

  const Result& result() const { return *result_; }
  std::size_t steps() const { return steps_; }
  const VariationSet& explanation() const { return explanation_; }
  bool is_explained() const { return !explanation_.empty(); }

  void leave_unexplained() { has_symptoms_ = false; }

  // In every run: one match in a scenario that the variations make racy may be chance.
  bool is_reproduced_by(const VariationSet& set) {
    constexpr std::uint32_t kRuns = 4;
    const auto [tried, is_new] = tried_.try_emplace(set);
    if (is_new && has_symptoms_ && !is_racy_) {
      std::uint32_t run = 0;
      while (run < kRuns && matches(set, run)) ++run;
      tried->second = run == kRuns;
      is_racy_ = run > 0 && run < kRuns;
    }
    return tried->second && !is_racy_;
  }

  // For a failure that varies: any run counts, but only of one variation that is known already.
  void try_each_alone(const std::vector<std::size_t>& known) {
    for (const std::size_t variation : known) {
      if (!is_explained() && has_symptoms_ &&
          sometimes_matches({variation}, is_racy_ ? 3 * kRunsToRuleOut : kRunsToRuleOut / 2))
        explanation_ = {variation};
    }
  }

  // Takes as its explanation the least part of `order` that reproduces it, if the whole does.
  // Later variations are dropped first.
  void try_all_of(const std::vector<std::size_t>& order) {
    VariationSet set(order.begin(), order.end());
    if (is_explained() || !is_reproduced_by(set)) return;
    for (const std::size_t each : std::vector(order.rbegin(), order.rend())) {
      set.erase(each);
      if (is_reproduced_by(set)) continue;
      is_racy_ = is_racy_ || (!set.empty() && sometimes_matches(set, kRunsToRuleOut));
      set.insert(each);
    }
    if (!is_racy_) explanation_ = set;
  }

 private:
  static constexpr std::uint32_t kRunsToRuleOut = 8;

  // A timed scenario is too slow to repeat.
  bool sometimes_matches(const VariationSet& set, std::uint32_t runs) const {
    for (std::uint32_t run = 0; run < (is_timed(*result_->scenario) ? 1 : runs); ++run) {
      if (matches(set, run)) return true;
    }
    return false;
  }

  bool matches(const VariationSet& set, std::uint32_t run) const {
    const Result varied = run_varied(set, *result_, run == 0 ? std::nullopt : std::optional(run));
    if (varied.answer.signal == SIGABRT) return result_->answer.signal == SIGABRT;
    return varied.status == Status::failed && symptoms_of(varied) == symptoms_of(*result_);
  }

  const Result* result_;
  std::size_t steps_;
  // Running out of time is alike in any two pools, and so shows nothing.
  bool has_symptoms_ = result_->answer.kind != Answer::Kind::void_run && !result_->answer.timed_out;
  bool is_racy_ = false;
  VariationSet explanation_;
  std::map<VariationSet, bool> tried_;
};

class Search {
 public:
  Search(const std::vector<Result>& results, bool is_whole, unsigned jobs)
      : width_(parallelism(jobs, kTimedProbesPerCore)) {
    for (const Result& result : results) {
      if (result.scenario == nullptr) continue;
      if (result.status == Status::failed || result.status == Status::known_failure) {
        // Not one that agrees with Java, and fails only for being on a list.
        if (result.difference || !result.answer.observed()) failures_.emplace_back(result);
      } else if (result.compared && is_quick(result)) {
        agreeing_.push_back(&result);
      }
    }
    // Pools get stuck in the same words for different reasons, which only their passes tell apart.
    for (Failure& failure : failures_) {
      if (!failure.result().answer.observed() && !is_whole) failure.leave_unexplained();
    }
    std::ranges::sort(failures_, {},
                      [](auto& each) { return std::pair(each.steps(), each.result().id); });
  }

  // A pool has the same traits in every scenario. So each round adopts the variations that, beside
  // those adopted before, reproduce some of what is still unexplained; the most fruitful first.
  Causes run() {
    // What the quick failures show explains most of the slow ones too, without a search.
    for (const bool only_quick : {true, false}) {
      while (unexplained() > 0 && adopt_another(only_quick)) {
      }
    }
    on_each_unexplained([this](Failure& failure) { failure.try_each_alone(adopted_); });
    return summary();
  }

 private:
  std::size_t unexplained() const {
    return std::ranges::count(failures_, false, &Failure::is_explained);
  }

  template <class Work>
  void on_each_unexplained(Work work) {
    std::vector<Job> jobs;
    for (Failure& failure : failures_) {
      if (failure.is_explained()) continue;
      jobs.push_back({is_timed(*failure.result().scenario), [&] {
                        work(failure);
                        return true;
                      }});
    }
    run_jobs(jobs, width_);
  }

  bool adopt_another(bool only_quick) {
    const VariationSet base(adopted_.begin(), adopted_.end());
    std::vector<std::atomic<std::size_t>> gains(variations().size());
    on_each_unexplained([&](Failure& failure) {
      if (only_quick && !is_quick(failure.result())) return;
      for (std::size_t each = 0; each < gains.size(); ++each) {
        if (base.contains(each) || refuted_.contains(each)) continue;
        gains[each] += failure.is_reproduced_by(with(base, each)) ? 1 : 0;
      }
    });
    std::multimap<std::size_t, std::size_t, std::greater<>> by_gain;
    for (std::size_t each = 0; each < gains.size(); ++each) {
      if (gains[each] > 0) by_gain.emplace(gains[each], each);
    }
    // Several at once, since a round is costly; each must still explain something of its own.
    const std::size_t adopted_before = adopted_.size();
    for (const auto& [gain, variation] : by_gain) consider(base, variation, only_quick);
    return adopted_.size() > adopted_before;
  }

  void consider(const VariationSet& base, std::size_t variation, bool only_quick) {
    const auto is_gained = [&](Failure& failure) {
      return !failure.is_explained() && (!only_quick || is_quick(failure.result())) &&
             failure.is_reproduced_by(with(base, variation));
    };
    const auto gain = static_cast<std::size_t>(std::ranges::count_if(failures_, is_gained));
    if (gain == 0) return;
    if (is_contradicted(variation, gain)) {
      refuted_.insert(variation);
      return;
    }
    std::vector<std::size_t> order;
    std::ranges::copy_if(adopted_, std::back_inserter(order),
                         [&](auto each) { return base.contains(each); });
    order.push_back(variation);
    adopted_.push_back(variation);
    on_each_unexplained([&](Failure& failure) {
      failure.try_all_of(order);
      failure.try_all_of(adopted_);
    });
  }

  // A match may be chance. It is taken for that if the variation would also have failed scenarios
  // that the subject passed: more than one for every two failures that it explains.
  bool is_contradicted(std::size_t variation, std::size_t gain) {
    const VariationSet base(adopted_.begin(), adopted_.end());
    std::atomic<std::size_t> contradictions = 0;
    std::vector<Job> jobs;
    jobs.reserve(agreeing_.size());
    for (const Result* result : agreeing_) {
      jobs.push_back({false, [&, result] {
                        contradictions += is_spoilt_by(variation, base, *result) ? 1 : 0;
                        return contradictions <= gain / 2;
                      }});
    }
    run_jobs(jobs, width_);
    return contradictions > gain / 2;
  }

  Causes summary() const {
    Causes causes{.explained = failures_.size() - unexplained()};
    for (const std::size_t variation : adopted_) {
      Cause cause{variations()[variation].name, variations()[variation].words};
      for (const Failure& failure : failures_) {
        if (failure.explanation().contains(variation)) cause.ids.push_back(failure.result().id);
      }
      if (!cause.ids.empty()) causes.found.push_back(std::move(cause));
    }
    std::ranges::sort(causes.found, std::greater(),
                      [](auto& each) { return std::pair(each.ids.size(), each.name); });
    for (const Failure& failure : failures_) {
      if (!failure.is_explained()) causes.unexplained.push_back(failure.result().id);
    }
    return causes;
  }

  const Parallelism width_;
  std::vector<Failure> failures_;
  std::vector<const Result*> agreeing_;
  std::vector<std::size_t> adopted_;
  VariationSet refuted_;
};

}  // namespace

Causes find_causes(std::vector<Result>& results, bool is_whole, unsigned jobs) {
  Causes causes = Search(results, is_whole, jobs).run();
  for (const Cause& cause : causes.found) {
    const std::set<std::string> ids(cause.ids.begin(), cause.ids.end());
    for (Result& result : results) {
      if (ids.contains(result.id))
        result.cause += (result.cause.empty() ? "the pool " : ", and ") + cause.words;
    }
  }
  return causes;
}

}  // namespace poolprobe
