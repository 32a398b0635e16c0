#include "harness/reports/table.hpp"

#include <algorithm>

#include "harness/system/text.hpp"

namespace poolprobe {

std::string aligned_table(std::vector<std::vector<std::string>> rows) {
  constexpr std::size_t kWidestColumn = 60;
  std::vector<std::size_t> widths;
  for (auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = printable(row[column]);
      widths[column] = std::max(widths[column], std::min(text_width(row[column]), kWidestColumn));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::size_t used = std::min(text_width(row[column]), widths[column]);
      line += row[column] + std::string(widths[column] - used + 2, ' ');
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace poolprobe
