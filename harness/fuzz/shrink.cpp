#include "harness/fuzz/shrink.hpp"

#include <algorithm>
#include <set>

#include "harness/fuzz/edits.hpp"

namespace poolprobe::fuzz {
namespace {

// An edit can leave main waiting out an hour, and a probe may hang; neither may stall the search.
constexpr Seconds kCandidateLimit{2};
constexpr Seconds kSearchLimit{120};
constexpr int kMostTries = 100;

class Shrinker {
 public:
  Shrinker(Finding found, const Referee& referee, const Effort& effort)
      : best_(std::move(found)), referee_(referee), effort_(effort) {
    fixture_ = Json::parse(fixture_text(best_.scenario));
  }

  Finding run() && {
    for (bool progress = true; progress;) {
      progress = focus();
      std::vector<Edit> edits = edits_of(fixture_);
      // After a success the next untried edit has about the same place in the new list.
      for (std::size_t i = 0; i < edits.size();) {
        if (attempt(edits[i])) {
          progress = true;
          edits = edits_of(fixture_);
        } else {
          ++i;
        }
      }
    }
    return std::move(best_);
  }

 private:
  bool focus() {
    const auto difference =
        compared(best_.scenario, best_.ruling.java, best_.ruling.ours).difference;
    return difference && attempt(focus_on(*difference));
  }

  bool attempt(const Edit& edit) {
    if (std::chrono::steady_clock::now() - start_ > kSearchLimit) return false;
    Json draft = fixture_;
    edit(draft);
    tidy(draft);
    Finding candidate;
    try {
      candidate.scenario = parse_scenario(draft.dump(), "candidate");
    } catch (const InputError&) {
      return false;
    }
    if (!tried_.insert(candidate.scenario.hash).second) return false;
    candidate.ruling = referee_.rule(candidate.scenario, effort_);
    // A wrong value must not turn into a mere error, which any unsupported edit could cause.
    const Answer& ours = candidate.ruling.ours;
    const bool alike = ours.observed() || ours.kind == best_.ruling.ours.kind;
    if (!candidate.ruling.is_finding() || !alike) return false;
    best_ = std::move(candidate);
    fixture_ = Json::parse(fixture_text(best_.scenario));
    return true;
  }

  Finding best_;
  Json fixture_;
  const Referee& referee_;
  const Effort effort_;
  std::set<std::string> tried_{best_.scenario.hash};
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

Finding shrink(const Finding& found, const Referee& referee, const Effort& proof) {
  const Ruling& ruling = found.ruling;
  const bool steady = ruling.verdict == Verdict::differs;
  const int tries = steady ? 1 : std::min(kMostTries, 3 * ruling.our_runs / ruling.our_failures);
  // An edit can bring in a race. If few runs let one through, the search is made again with more.
  for (const int java_runs : {6, 60}) {
    const Effort effort{.java_runs = std::min(java_runs, proof.java_runs / 3),
                        .our_tries = tries,
                        .time_limit = std::min(kCandidateLimit, proof.time_limit)};
    Finding small = Shrinker(found, referee, effort).run();
    Effort last_proof = proof;
    last_proof.our_tries = steady ? 1 : 3 * tries;
    small.ruling = referee.rule(small.scenario, last_proof);
    if (steady ? small.ruling.verdict == Verdict::differs : small.ruling.is_finding()) return small;
  }
  return found;
}

}  // namespace poolprobe::fuzz
