#include "model/tree_builder.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "model/wording.hpp"

namespace poolprobe::model {
namespace {

// The parser's events carry no position, so this follows it through text that it has accepted.
class TokenCursor {
 public:
  explicit TokenCursor(std::string_view text) : text_(text) {}

  // Moves to the next key, value or bracket; true if a comma lay on the way.
  bool skip_gap() {
    bool comma = false;
    while (at_ < text_.size()) {
      const std::string_view rest = text_.substr(at_);
      if (rest.starts_with("//")) {
        move_to(text_.find_first_of("\r\n", at_));
      } else if (const auto end = rest.starts_with("/*") ? rest.find("*/", 2) : kNone;
                 end != kNone) {
        at_ += end + 2;
      } else if (std::string_view(" \t\r\n,:").find(rest[0]) != kNone) {
        comma = comma || rest[0] == ',';
        ++at_;
      } else {
        break;
      }
    }
    return comma;
  }

  // Passes the next token, and returns where it began.
  std::uint32_t take() {
    skip_gap();
    const std::size_t start = at_++;
    if (text_[start] == '"') {
      while (text_[at_] != '"') at_ += text_[at_] == '\\' ? 2 : 1;
      ++at_;
    } else if (std::string_view("[]{}").find(text_[start]) == kNone) {
      move_to(text_.find_first_not_of("0123456789+-.Eaeflnrstu", at_));
    }
    return static_cast<std::uint32_t>(start);
  }

  std::size_t offset() const { return at_; }
  std::string_view rest() const { return text_.substr(at_); }

 private:
  static constexpr std::size_t kNone = std::string_view::npos;
  void move_to(std::size_t offset) { at_ = std::min(offset, text_.size()); }

  std::string_view text_;
  std::size_t at_ = 0;
};

// The parser's own words, without its prefix and its echo of the input.
std::string parser_cause(std::string_view message) {
  if (const auto dash = message.find(" - "); dash != std::string_view::npos) {
    message.remove_prefix(dash + 3);
  }
  return std::string(message.substr(0, message.find("; last read")));
}

class TreeBuilder final : public nlohmann::json_sax<Json> {
 public:
  TreeBuilder(std::string_view text, const Document& document)
      : cursor_(text), document_(document) {}

  Node take_root() { return std::move(top_.children.front()); }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(value); }
  bool number_unsigned(std::uint64_t value) override {
    if (value > std::numeric_limits<std::int64_t>::max()) return add(static_cast<double>(value));
    return add(static_cast<std::int64_t>(value));
  }
  bool number_float(double value, const std::string& written) override {
    long double exact = 0;  // unlike a double, holds every 64-bit integer
    const auto read = std::from_chars(written.data(), written.data() + written.size(), exact);
    const bool whole = read.ec == std::errc() && exact == std::trunc(exact);
    if (whole && exact >= -0x1p63L && exact < 0x1p63L) return add(static_cast<std::int64_t>(exact));
    return add(value);
  }
  bool string(std::string& value) override { return add(std::move(value)); }
  bool binary(Json::binary_t&) override { return false; }  // not in JSON text
  bool start_object(std::size_t) override { return open(Json::object()); }
  bool start_array(std::size_t) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    key_offset_ = cursor_.take();
    const auto [first, is_new] = open_.back().keys.emplace(name, key_offset_);
    if (!is_new) {
      document_.fail_at(key_offset_, "duplicate key " + quote(name) + "; the first is on line " +
                                         std::to_string(document_.line_of(first->second)));
    }
    key_ = std::move(name);
    return true;
  }

  bool parse_error(std::size_t bytes_read, const std::string&,
                   const Json::exception& error) override {
    constexpr int kNumberOverflow = 406;
    const bool after_comma = cursor_.skip_gap();
    const std::string_view rest = cursor_.rest();
    // A stray comma or colon lies inside what the cursor takes for a gap.
    const std::size_t offset = std::min(cursor_.offset(), bytes_read - 1);
    std::string cause = parser_cause(error.what());
    if (error.id == kNumberOverflow) {
      cause = "the number is out of range";
    } else if (cause.find("UTF-8") != std::string::npos) {
      cause = "this string is not valid UTF-8; save the file as UTF-8";
    } else if (rest.empty() && top_.children.empty()) {
      cause = "the file is empty";
    } else if (after_comma && (rest.starts_with(']') || rest.starts_with('}'))) {
      cause = "JSON allows no comma before a closing bracket";
    } else if (cause.starts_with("invalid literal")) {
      cause = "unexpected " + quote(rest.substr(0, rest.find_first_of(" \t\r\n,:]}", 1))) +
              "; keys and strings need straight double quotes, true and false are in lower case, "
              "and comments begin with //";
    } else if (cause.starts_with("invalid string: control character U+000A") ||
               cause.starts_with("invalid string: control character U+000D")) {
      cause = "this string has no closing quote on its line";
    } else if (offset == cursor_.offset() && !after_comma && !rest.empty() &&
               (cause.ends_with("expected ']'") || cause.ends_with("expected '}'"))) {
      cause += " or a comma";
    }
    document_.fail_at(offset, cause);
  }

 private:
  struct Open {
    Node* node;  // stays put, as its parent gains no child until it is closed
    std::map<std::string, std::uint32_t> keys;
  };

  bool add(Json value) {
    open_.back().node->children.push_back({.value = std::move(value),
                                           .key = std::exchange(key_, {}),
                                           .position = {cursor_.take()},
                                           .key_position = {key_offset_}});
    return true;
  }

  bool open(Json empty) {
    add(std::move(empty));
    Node& node = open_.back().node->children.back();
    if (open_.size() > kMaxNesting) {
      document_.fail(node,
                     "nested deeper than the limit of " + std::to_string(kMaxNesting) + " levels");
    }
    open_.push_back({&node, {}});
    return true;
  }

  bool close() {
    cursor_.take();
    open_.pop_back();
    return true;
  }

  TokenCursor cursor_;
  const Document& document_;
  Node top_;  // its one child is the root
  std::vector<Open> open_{{&top_, {}}};
  std::string key_;
  std::uint32_t key_offset_ = 0;
};

}  // namespace

Node build_tree(std::string_view text, const Document& document) {
  TreeBuilder builder(text, document);
  Json::sax_parse(text, &builder, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  return builder.take_root();
}

}  // namespace poolprobe::model
