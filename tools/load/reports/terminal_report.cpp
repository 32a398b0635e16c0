#include <sstream>

#include "harness/reports/table.hpp"
#include "harness/system/text.hpp"
#include "tools/load/reports/findings.hpp"
#include "tools/load/reports/tables.hpp"

namespace poolprobe::load {
namespace {

std::string wrapped(const std::string& paragraph) {
  constexpr std::size_t kWidth = 100;
  std::istringstream words(printable(paragraph));
  std::string text;
  std::string line;
  for (std::string word; words >> word;) {
    if (!line.empty() && text_width(line) + 1 + text_width(word) > kWidth) {
      text += line + "\n";
      line = "  " + word;
    } else {
      line += (line.empty() ? "" : " ") + word;
    }
  }
  return text + line + "\n";
}

}  // namespace

std::string terminal_report(const Study& study) {
  std::string text = printable(study.chosen().load.title) + "\n";
  if (study.is_varied()) {
    text += "\n" + aligned_table(settings_table(study));
    for (const std::string& reason : study.left_out)
      text += "left out: " + printable(reason) + "\n";
    text += "\n";
  }
  if (!study.is_varied() || study.jdk) {
    text += printable(subtitle_of(study)) + "\n\n";
    for (const Table& table : figure_tables(study)) text += aligned_table(table) + "\n";
  }
  for (const std::string& finding : findings_of(study)) text += wrapped(finding);
  return text;
}

}  // namespace poolprobe::load
