// poolprobe list: the corpus as a table, or as the behaviour page.
#include <fmt/format.h>

#include <map>

#include "harness/commands/commands.hpp"
#include "harness/errors.hpp"
#include "harness/reports/table.hpp"
#include "harness/suite/corpus.hpp"
#include "harness/system/terminal.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

std::string markdown_text(std::string_view raw) {
  constexpr std::string_view kMarkup = "\\`*_[]<>|&~$#";
  const std::string text = printable(raw);
  const auto in_word = [&text](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    // An underscore inside a word marks nothing up, and ids are full of them.
    const bool harmless = text[i] == '_' && i > 0 && in_word(i - 1) && in_word(i + 1);
    if (kMarkup.find(text[i]) != std::string_view::npos && !harmless) escaped += '\\';
    escaped += text[i];
  }
  return escaped;
}

std::string behaviour_page(const std::vector<const Entry*>& entries) {
  std::map<std::string, std::string> rows_by_topic;
  for (const Entry* entry : entries) {
    rows_by_topic[topic_of(entry->id)] +=
        fmt::format("| {} | {} | {} |\n", markdown_text(entry->id),
                    markdown_text(entry->scenario.title), entry->scenario.basis);
  }
  std::string page = fmt::format(
      "# Behaviours\n\n"
      "What JDK 17's executors do, in {}. The basis is `contract` where the Java API promises the\n"
      "behaviour, and `implementation` where JDK 17 merely has it. `poolprobe check ID` runs "
      "one.\n\n"
      "This page is the output of `poolprobe list --markdown`.\n",
      counted(entries.size(), "scenario"));
  for (const auto& [topic, rows] : rows_by_topic) {
    page += fmt::format("\n## {}\n\n| id | behaviour | basis |\n|---|---|---|\n{}",
                        markdown_text(topic), rows);
  }
  return page;
}

}  // namespace

int list_command(const ListOptions& options) {
  const Corpus corpus(options.corpus);
  std::vector<const Entry*> valid;
  std::vector<std::vector<std::string>> rows;
  for (const Entry& entry : corpus.entries()) {
    if (entry.problem.empty()) {
      valid.push_back(&entry);
      rows.push_back({entry.id, entry.scenario.title});
    } else {
      print_error(entry.problem);
    }
  }
  print_out(options.markdown ? behaviour_page(valid) : aligned_table(std::move(rows)));
  return valid.size() == corpus.entries().size() ? kExitAgreed : kExitBadInput;
}

}  // namespace poolprobe
