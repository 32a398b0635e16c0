// A finished run, its score, and the formats in which it can be shown.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/suite/causes.hpp"
#include "harness/suite/result.hpp"

namespace poolprobe {

struct Report {
  std::string subject;
  std::vector<Result> results;
  Causes causes;
  std::size_t not_run = 0;  // after --fail-fast
  double seconds = 0;
};

struct Tally {
  std::size_t total = 0;
  std::size_t passed = 0;
  std::size_t failed = 0;  // with the invalid
  std::size_t known_failures = 0;
  std::size_t partial = 0;
  std::size_t unsupported = 0;
  std::size_t void_runs = 0;

  void add(const Result& result);

  // "3/4", or "-" if there is nothing to count.
  std::string fraction() const;
};

struct ScoreRow {
  Tally all;
  Tally contract;
  Tally implementation;
};

struct Score {
  ScoreRow total;
  std::map<std::string, ScoreRow> topics;
};

Score score_of(const Report& report);

// A heading, a row for each topic, and the total. Not yet printable.
std::vector<std::vector<std::string>> score_table(const Score& score);

// What "N passed, N failed" leaves out, such as "2 partial, 1 void run".
std::string other_counts(const Report& report, const Tally& tally);

// "3 causes explain 40 of 44 failures", and a row for each cause and for the rest: the count, the
// words and the smallest scenario. No rows if no cause was found. Not yet printable.
std::string causes_heading(const Causes& causes);
std::vector<std::vector<std::string>> causes_table(const Causes& causes);

int exit_status(const Report& report);

std::string terminal_report(const Report& report, bool verbose);
std::string junit_report(const Report& report);
std::string json_report(const Report& report);
std::string html_report(const Report& report);

// The heading and explanation of one case, for a terminal.
std::string terminal_case(const Result& result);

// The last line of a run.
std::string terminal_verdict(const Tally& tally);

}  // namespace poolprobe
