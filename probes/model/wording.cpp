#include "model/wording.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "model/scenario.hpp"

namespace poolprobe::model {
namespace {

constexpr std::size_t kLongestQuote = 60;
constexpr std::size_t kLongestCompared = 40;  // keeps a search linear in the number of choices
constexpr std::size_t kMostListed = 12;

// Edits from one word to the other, where swapping two neighbours is one edit.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  from = from.substr(0, kLongestCompared);
  to = to.substr(0, kLongestCompared);
  std::array<std::array<std::size_t, kLongestCompared + 1>, kLongestCompared + 1> cost;
  for (std::size_t i = 0; i <= from.size(); ++i) cost[i][0] = i;
  for (std::size_t j = 0; j <= to.size(); ++j) cost[0][j] = j;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replace = cost[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      cost[i][j] = std::min({replace, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[from.size()][to.size()];
}

bool is_part_of(std::string_view part, std::string_view whole) {
  return part.size() >= 3 && whole.find(part) != std::string_view::npos;
}

struct Nearest {
  std::string_view choice;
  bool close = false;
  std::size_t distance = std::numeric_limits<std::size_t>::max();
};

Nearest nearest_choice(std::string_view word, Names choices) {
  const std::string typed = folded(word.substr(0, 2 * kLongestCompared));
  Nearest best;
  for (const std::string_view choice : choices) {
    const std::string valid = folded(choice);
    const std::size_t distance = edit_distance(typed, valid);
    const bool close = distance <= (std::max(typed.size(), valid.size()) + 1) / 3 ||
                       is_part_of(valid, typed) || is_part_of(typed, valid);
    if (close == best.close ? distance < best.distance : close) best = {choice, close, distance};
  }
  return best;
}

}  // namespace

bool is_among(std::string_view word, Names names) {
  return std::find(names.begin(), names.end(), word) != names.end();
}

std::size_t count_characters(std::string_view utf8) {
  return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string quote(std::string_view text) {
  std::string shown(text.substr(0, kLongestQuote));
  if (text.size() > kLongestQuote) shown += "...";
  return Json(shown).dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

std::string alternatives(Names names, std::string_view marks) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 == names.size() ? " or " : ", ";
    text.append(marks).append(names[i]).append(marks);
  }
  return text;
}

std::string folded(std::string_view word) {
  std::string letters;
  for (const char c : word) {
    if (c == '_' || c == '-' || c == ' ') continue;
    letters += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return letters;
}

std::string_view likely_meant(std::string_view word, Names choices) {
  const Nearest best = nearest_choice(word, choices);
  return best.close ? best.choice : std::string_view();
}

std::string suggestion(std::string_view word, Names choices) {
  if (choices.empty()) return "";
  const Nearest best = nearest_choice(word, choices);
  if (best.close) return "; did you mean " + quote(best.choice) + "?";
  if (choices.size() > kMostListed) return "; the nearest valid word is " + quote(best.choice);
  std::string listed;
  for (const std::string_view choice : choices) {
    listed += (listed.empty() ? "" : ", ") + quote(choice);
  }
  return "; valid here: " + listed;
}

}  // namespace poolprobe::model
