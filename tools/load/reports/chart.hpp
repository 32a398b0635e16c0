// A chart over time, as a figure with inline SVG. page.html styles it.
#pragma once

#include <string>
#include <vector>

namespace poolprobe::load {

// Its value holds from one time to another, in seconds.
struct Level {
  double from = 0;
  double to = 0;
  double value = 0;
};

struct Line {
  std::string name;
  std::string style;  // classes; "area" fills it
  std::vector<Level> levels;
};

struct TimeAxis {
  double seconds = 0;
  std::vector<double> phase_ends;
};

std::string chart_html(const std::string& title, const std::vector<Line>& lines,
                       const TimeAxis& axis);

}  // namespace poolprobe::load
