#include "harness/suite/variations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/errors.hpp"
#include "harness/subjects/subject.hpp"
#include "harness/suite/steps.hpp"
#include "harness/system/layout.hpp"

namespace poolprobe {
namespace {

constexpr const char* kProgram = "poolprobe-varied";

std::size_t variation_that_lacks(const std::string& lack) {
  std::vector<std::string> known;
  for (std::size_t place = 0; place < variations().size(); ++place) {
    if (variations()[place].lack.empty()) continue;
    if (variations()[place].lack == lack) return place;
    known.push_back(variations()[place].lack);
  }
  throw SetupError(fmt::format("the subject says that it lacks {}; it may lack only {}",
                               json_text(lack), fmt::join(known, ", ")));
}

bool interrupts_a_thread(const Scenario& scenario) {
  bool does = false;
  for_each_step(scenario, [&does](const Json& step) { does = does || step["do"] == "interrupt"; });
  return does;
}

}  // namespace

const std::vector<Variation>& variations() {
  static const std::vector<Variation> all = [] {
    const Output output = run_process({bundled_program(kProgram)}, Seconds(kDefaultTimeoutSeconds));
    if (!output.failure.empty()) throw SetupError(fmt::format("{} {}", kProgram, output.failure));
    std::vector<Variation> listed;
    for (const Json& each : Json::parse(output.out))
      listed.push_back({each.at("name"), each.at("words"), each.at("lack")});
    return listed;
  }();
  return all;
}

Result run_varied(const VariationSet& set, const Result& like,
                  std::optional<std::uint32_t> jitter) {
  std::string names = ",";
  for (const std::size_t place : set) names += variations()[place].name + ",";
  Result varied{.scenario = like.scenario, .java = like.java};
  // A variation that takes far longer than the subject did is not what the subject does.
  const Seconds limit(3 + 2 * like.seconds);
  varied.answer = CommandSubject({bundled_program(kProgram), names})
                      .run(*like.scenario, {.time_limit = limit, .jitter = jitter});
  if (varied.answer.observed()) {
    varied.answer.missing = like.answer.missing;
    remove_missing_fields(*like.scenario, like.answer, varied.answer.observations);
  }
  judge(varied);
  return varied;
}

void allow_for_lacks(Result& result) {
  for (const std::string& lack : result.answer.lacks) {
    const std::size_t variation = variation_that_lacks(lack);
    if (result.status != Status::failed || result.answer.kind == Answer::Kind::void_run) continue;
    const auto is_needed = [&] {
      if (lack == "interruption" && interrupts_a_thread(*result.scenario)) return true;
      const Result without = run_varied({variation}, result);
      return without.status == Status::failed && without.answer.kind != Answer::Kind::void_run;
    };
    if (!is_needed()) continue;
    result.status = Status::unsupported;
    result.reason = "by design, the pool has no " + lack;
    result.difference.reset();
    result.compared = false;
  }
}

}  // namespace poolprobe
