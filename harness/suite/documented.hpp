// The documented runs: twelve scenarios that also exist as probe binaries, and their transcript.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "harness/subjects/answer.hpp"
#include "harness/suite/result.hpp"

namespace poolprobe {

inline constexpr std::array<std::string_view, 12> kDocumentedIds{
    "admission/discarded_future", "admission/fourth_rejected", "caller_runs/after_shutdown",
    "caller_runs/running",        "discard_oldest/head_drop",  "exceptions/execute_vs_submit",
    "keep_alive/core_stays",      "keep_alive/core_times_out", "keep_alive/not_a_deadline",
    "shutdown/graceful",          "shutdown/interrupt_blind",  "shutdown/now"};

// The row of the score for the binaries and the transcript.
inline constexpr const char* kDocumentedTopic = "(documented)";

// "probe-TOPIC".
std::string documented_binary(const std::string& id);

Answer run_documented(const std::string& id, Seconds time_limit);

// The published lines, with each value and verb taken from `observed`: id to observations.
std::vector<std::string> transcript_lines(const Json& observed);

// Compares those lines with the published ones.
Result transcript_result(const Json& observed, std::string_view published);

}  // namespace poolprobe
