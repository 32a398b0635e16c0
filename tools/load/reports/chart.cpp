#include "tools/load/reports/chart.hpp"

#include <fmt/format.h>

#include "harness/system/text.hpp"
#include "tools/load/play/series.hpp"
#include "tools/load/reports/words.hpp"

namespace poolprobe::load {
namespace {

constexpr double kChartWidth = 780;
constexpr double kChartHeight = 124;
constexpr double kLeft = 58;
constexpr double kRight = kChartWidth - 24;
constexpr double kTop = 7;
constexpr double kBottom = kChartHeight - 20;
constexpr std::size_t kMostPhasesMarked = 50;

class Plot {
 public:
  Plot(const std::vector<Line>& lines, const TimeAxis& axis) : axis_(axis) {
    double highest = 0;
    for (const Line& line : lines) {
      for (const Level& level : line.levels) highest = std::max(highest, level.value);
    }
    if (highest == 0) highest = 1;
    step_ = round_step(highest / 4);
    steps_ = static_cast<int>(std::ceil(highest / step_));
  }

  std::string value_ticks() const {
    std::string svg;
    for (int i = 0; i <= steps_; ++i) {
      svg += fmt::format(
          R"(<path class="grid" d="M{0} {1:.1f}H{2}"/><text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4}</text>)",
          kLeft, y(i * step_), kRight, kLeft - 6, figure(i * step_));
    }
    return svg;
  }

  std::string time_ticks() const {
    const auto [unit, name] = axis_.seconds > 5 * 3600 ? std::pair(3600, "h")
                              : axis_.seconds > 300    ? std::pair(60, "min")
                                                       : std::pair(1, "s");
    const double step = round_step(axis_.seconds / unit / 12);
    std::string svg;
    for (int i = 0; i * step * unit <= axis_.seconds; ++i) {
      svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{} {}</text>)",
                         x(i * step * unit), kChartHeight - 4, figure(i * step), name);
    }
    return svg;
  }

  std::string phase_marks() const {
    std::string svg;
    if (axis_.phase_ends.size() > kMostPhasesMarked) return svg;
    for (const double end : axis_.phase_ends) {
      if (end < axis_.seconds)
        svg += fmt::format(R"(<path class="phase" d="M{:.1f} {}V{}"/>)", x(end), kTop, kBottom);
    }
    return svg;
  }

  // Steps, with a gap wherever the line has no value.
  std::string path_of(const Line& line) const {
    const bool is_area = line.style.starts_with("area");
    std::string path;
    double reached = -1;
    for (const Level& level : line.levels) {
      if (level.from != reached) {
        if (is_area && !path.empty()) path += fmt::format("V{}", kBottom);
        path += fmt::format("M{:.1f} {:.1f}", x(level.from), is_area ? kBottom : y(level.value));
      }
      path += fmt::format("V{:.1f}H{:.1f}", y(level.value), x(level.to));
      reached = level.to;
    }
    if (is_area && !path.empty()) path += fmt::format("V{}", kBottom);
    return fmt::format(R"(<path class="line {}" d="{}"/>)", line.style, path);
  }

 private:
  double x(double seconds) const {
    return kLeft + (kRight - kLeft) * std::min(1.0, seconds / axis_.seconds);
  }
  double y(double value) const { return kBottom - (kBottom - kTop) * value / (steps_ * step_); }

  const TimeAxis& axis_;
  double step_ = 0;
  int steps_ = 0;
};

}  // namespace

std::string chart_html(const std::string& title, const std::vector<Line>& lines,
                       const TimeAxis& axis) {
  const Plot plot(lines, axis);
  std::string legend;
  std::string svg = plot.value_ticks() + plot.time_ticks() + plot.phase_marks();
  for (const Line& line : lines) {
    legend +=
        fmt::format(R"( <span><i class="{}"></i>{}</span>)", line.style, html_text(line.name));
    svg += "\n" + plot.path_of(line);
  }
  return fmt::format(
      "<figure><figcaption><b>{0}</b>{1}</figcaption>\n"
      R"(<svg viewBox="0 0 {2} {3}" role="img" aria-label="{0}">{4}</svg></figure>)"
      "\n",
      html_text(title), legend, kChartWidth, kChartHeight, svg);
}

}  // namespace poolprobe::load
