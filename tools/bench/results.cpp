#include "tools/bench/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/scenario.hpp"

namespace poolprobe::bench {
namespace {

std::string figure(double value, const std::string& unit) {
  if (unit == "ns" && value >= 1e9) return figure(value / 1e9, "s");
  if (unit == "ns" && value >= 1e6) return figure(value / 1e6, "ms");
  if (unit == "ns" && value >= 1e3) return figure(value / 1e3, "µs");
  return fmt::format("{:.{}f}{}{}", value,
                     value >= 100  ? 0
                     : value >= 10 ? 1
                                   : 2,
                     unit.empty() ? "" : " ", unit);
}

}  // namespace

double median(Samples samples) {
  std::ranges::sort(samples);
  return (samples[samples.size() / 2] + samples[(samples.size() - 1) / 2]) / 2;
}

Row with_figures(Row row, const Samples& ours, const Samples& theirs) {
  Samples ratios;
  for (std::size_t round = 0; round < ours.size(); ++round) {
    // Nothing used is as good as can be, and counts as meeting the limit.
    ratios.push_back(ours[round] > 0 ? theirs[round] / ours[round] : 1);
  }
  row.ours = median(ours);
  row.theirs = median(theirs);
  row.ratio = median(ratios);
  row.lowest = std::ranges::min(ratios);
  row.highest = std::ranges::max(ratios);
  return row;
}

std::string markdown_header() {
  return "| workload | ours | against | theirs | ratio | spread | goal |\n"
         "|---|--:|---|--:|--:|--:|--:|\n";
}

std::string markdown_line(const Row& row) {
  const std::string goal = row.goal == 0 ? ""
                                         : fmt::format("{:.3g}{}", row.goal,
                                                       row.misses() ? " **missed**"
                                                       : row.ties() ? " tie"
                                                                    : "");
  const std::string verdict =
      row.goal == 0 && row.unit != "ns"
          ? "| |"
          : fmt::format("{:.2f} | {:.2f}–{:.2f} | {}", row.ratio, row.lowest, row.highest, goal);
  return fmt::format("| {} | {} | {} | {} | {} |\n", row.workload, figure(row.ours, row.unit),
                     row.peer, figure(row.theirs, row.unit), verdict);
}

std::string json_of(const std::vector<Row>& rows) {
  Json list = Json::array();
  for (const Row& row : rows) {
    if (row.goal == 0) continue;
    list.push_back(
        {{"workload", row.workload}, {"peer", row.peer}, {"ratio", row.ratio}, {"goal", row.goal}});
  }
  return list.dump(1) + '\n';
}

std::string chart_of(const std::vector<Row>& rows) {
  constexpr int kRowHeight = 16;
  const auto x_of = [](double ratio) { return 480 + 64 * std::log2(std::clamp(ratio, 0.5, 32.0)); };
  std::string bars;
  int y = 40;
  for (const Row& row : rows) {
    if (row.goal == 0 || row.peer == "limit") continue;
    bars += fmt::format(
        "<text x='405' y='{}' text-anchor='end'>{} / {}</text>"
        "<rect x='{:.0f}' y='{}' width='{:.0f}' height='11' fill='{}'/>"
        "<rect x='{:.0f}' y='{}' width='2' height='15'/><text x='850' y='{}' "
        "text-anchor='end'>{:.1f}</text>\n",
        y + 10, row.workload, row.peer, std::min(x_of(1), x_of(row.ratio)), y,
        std::abs(x_of(row.ratio) - x_of(1)), row.misses() ? "#d9822b" : "#3b7dd8",
        x_of(row.goal) - 1, y - 2, y + 10, row.ratio);
    y += kRowHeight;
  }
  std::string axis;
  for (const int ratio : {1, 2, 4, 8, 16, 32}) {
    axis += fmt::format(
        "<rect x='{0:.0f}' y='36' width='1' height='{1}' fill='#ccc'/>"
        "<text x='{0:.0f}' y='32' text-anchor='middle'>{2}x</text>\n",
        x_of(ratio), y - 36, ratio);
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='860' height='{}' font-family='sans-serif' "
      "font-size='11'>\n<rect width='100%' height='100%' fill='white'/><text x='850' y='14' "
      "text-anchor='end'>How many times better than the peer. Black tick: the goal. Orange: "
      "missed.</text>\n{}{}</svg>\n",
      y + 4, axis, bars);
}

}  // namespace poolprobe::bench
