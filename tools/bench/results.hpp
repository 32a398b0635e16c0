// Interleaved measurements, and the ways in which they are shown.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace poolprobe::bench {

// One value for each round. Lower is better.
using Samples = std::vector<double>;

struct Row {
  std::string workload;
  std::string peer;
  std::string unit;
  double ours = 0;  // medians
  double theirs = 0;
  double ratio = 0;  // the median of the rounds' ratios, then the lowest and the highest
  double lowest = 0;
  double highest = 0;
  double goal = 0;  // 0: reported only

  // Where the goal is to be no worse: within 3%, or within 20% if some round was no worse.
  bool ties() const { return goal == 1 && ratio < 1 && ratio >= (highest >= 1 ? 0.8 : 0.97); }
  bool misses() const { return ratio < goal && !ties(); }
};

double median(Samples samples);

// `row` comes with its names and goal.
Row with_figures(Row row, const Samples& ours, const Samples& theirs);

std::string markdown_header();
std::string markdown_line(const Row& row);
std::string json_of(const std::vector<Row>& rows);
// A bar for each ratio to another pool, on a logarithmic scale.
std::string chart_of(const std::vector<Row>& rows);

// The suite's own speed. `keep` gets each row. In suite_speed.cpp.
void measure_suite(int rounds, const std::function<bool(const std::string&)>& is_chosen,
                   const std::function<void(const Row&)>& keep);

}  // namespace poolprobe::bench
