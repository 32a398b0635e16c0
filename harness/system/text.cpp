#include "harness/system/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace poolprobe {
namespace {

struct CodePoint {
  std::uint32_t value = 0;
  std::size_t size = 0;  // 0 if the text does not start with valid UTF-8
};

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

CodePoint first_code_point(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) return {lead, 1};
  if (size == 1 || size > 4 || size > text.size()) return {};
  std::uint32_t value = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (!is_continuation(byte)) return {};
    value = value << 6 | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array<std::uint32_t, 5> kSmallestOfSize{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = value >= 0xD800 && value <= 0xDFFF;
  if (value < kSmallestOfSize[size] || value > 0x10FFFF || surrogate) return {};
  return {value, size};
}

bool is_unprintable(std::uint32_t value) {
  const bool control = value < 0x20 || (value >= 0x7F && value <= 0x9F);
  const bool reorders_text =
      (value >= 0x2028 && value <= 0x202E) || (value >= 0x2066 && value <= 0x2069);
  return control || reorders_text || value == 0xFFFE || value == 0xFFFF;
}

std::string escape_unprintable(std::string_view text, std::string_view kept) {
  std::string result;
  while (!text.empty()) {
    const CodePoint point = first_code_point(text);
    if (point.size == 0) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (is_unprintable(point.value) && kept.find(text.front()) == std::string_view::npos) {
      result += fmt::format("\\u{:04x}", point.value);
    } else {
      result += text.substr(0, point.size);
    }
    text.remove_prefix(std::max<std::size_t>(point.size, 1));
  }
  return result;
}

std::size_t start_of_code_point(std::string_view text, std::size_t offset) {
  for (int back = 0; back < 3 && offset > 0 && is_continuation(text[offset]); ++back) --offset;
  return offset;
}

}  // namespace

std::string printable(std::string_view text) { return escape_unprintable(text, ""); }

std::string printable_lines(std::string_view text) { return escape_unprintable(text, "\n\t"); }

std::string html_text(std::string_view raw) {
  constexpr std::string_view kMarkup = "&<>\"'";
  std::string text;
  for (const char letter : printable_lines(raw)) {
    if (kMarkup.find(letter) == std::string_view::npos) {
      text += letter;
    } else {
      text += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return text;
}

bool is_utf8(std::string_view text) {
  while (!text.empty() && first_code_point(text).size > 0)
    text.remove_prefix(first_code_point(text).size);
  return text.empty();
}

std::string abridged(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  const std::size_t head = start_of_code_point(text, limit / 2);
  const std::size_t tail = start_of_code_point(text, text.size() - limit / 2);
  return fmt::format("{} [... {} ...] {}", text.substr(0, head), counted(tail - head, "byte"),
                     text.substr(tail));
}

std::string shell_quoted(std::string_view word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(word);
  }
  std::string result = "'";
  for (const char letter : word) result += letter == '\'' ? "'\\''" : std::string(1, letter);
  return result + "'";
}

std::vector<std::string> split_lines(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.emplace_back(line);
  }
  return lines;
}

std::size_t text_width(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), is_continuation);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace poolprobe
