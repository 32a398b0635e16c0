#include "model/document.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "model/tree_builder.hpp"
#include "model/wording.hpp"

namespace poolprobe::model {
namespace {

constexpr std::size_t kMebibyte = std::size_t{1} << 20;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool looks_like_utf16(std::string_view text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
         text.substr(0, 2).find('\0') != std::string_view::npos;
}

// Calls `visit` with each key or index on the way to the node at `position`.
template <class Visit>
void descend(const Node& root, Position position, Visit visit) {
  const auto offset_of = [](const Node& each) { return each.position.offset; };
  for (const Node* node = &root; offset_of(*node) != position.offset;) {
    const auto child = std::ranges::upper_bound(node->children, position.offset, {}, offset_of) - 1;
    const bool is_index = node->value.is_array();
    visit(is_index ? std::to_string(child - node->children.begin()) : child->key, is_index);
    node = &*child;
  }
}

}  // namespace

const Node* Node::find(std::string_view name) const {
  for (const Node& child : children) {
    if (child.key == name) return &child;
  }
  return nullptr;
}

Document::Document(std::string_view text, std::string origin, std::size_t limit_mib)
    : text_(text), origin_(std::move(origin)) {
  if (text_.size() > limit_mib * kMebibyte) {
    fail_at(0, "the file is larger than the limit of " + std::to_string(limit_mib) + " MiB");
  }
  if (looks_like_utf16(text_)) fail_at(0, "the file is UTF-16, UTF-32 or binary; save it as UTF-8");
  while (text_.starts_with(kByteOrderMark)) text_.remove_prefix(kByteOrderMark.size());
  for (std::size_t i = 0; i < text_.size(); ++i) {
    // The JSON parser would take a NUL for the end, and ignore the rest.
    if (text_[i] == '\0') fail_at(i, "the file has a NUL byte; save it as UTF-8 text");
    if (text_[i] == '\n' || (text_[i] == '\r' && text_.substr(i + 1, 1) != "\n")) {
      line_starts_.push_back(i + 1);
    }
  }
  typed_ = build_tree(text_, *this);
}

int Document::line_of(std::size_t offset) const {
  return static_cast<int>(std::upper_bound(line_starts_.begin(), line_starts_.end(), offset) -
                          line_starts_.begin());
}

void Document::fail_at(std::size_t offset, const std::string& cause) const {
  const int line = line_of(offset);
  const std::size_t start = line_starts_[line - 1];
  const std::size_t column = 1 + count_characters(text_.substr(start, offset - start));
  throw InputError(origin_ + ":" + std::to_string(line) + ":" + std::to_string(column) + ": " +
                   cause);
}

void Document::fail_at(Position position, const std::string& cause) const {
  fail_at(position.offset,
          position.round ? "in round " + std::to_string(*position.round) + ": " + cause : cause);
}

std::string Document::path_to(Position position) const {
  std::string path;
  descend(typed_, position, [&path](const std::string& key, bool is_index) {
    path += is_index ? "[" + key + "]" : (path.empty() ? "" : ".") + key;
  });
  return path;
}

Json::json_pointer Document::pointer_to(Position position) const {
  Json::json_pointer pointer;
  descend(typed_, position, [&pointer](const std::string& key, bool) { pointer /= key; });
  return pointer;
}

std::string read_up_to(const std::filesystem::path& file, std::size_t limit_mib) {
  std::ifstream in(file, std::ios::binary);
  std::string text;
  std::array<char, 16384> block;
  while (in && text.size() <= limit_mib * kMebibyte) {
    in.read(block.data(), block.size());
    text.append(block.data(), static_cast<std::size_t>(in.gcount()));
  }
  if (!in && !in.eof()) {
    const std::string cause = std::generic_category().message(errno);
    throw InputError(file.string() + ": cannot be read: " + cause);
  }
  return text;
}

Json json_of(const Node& node) {
  Json json = node.value;
  for (const Node& child : node.children) {
    if (json.is_array()) {
      json.push_back(json_of(child));
    } else {
      json[child.key] = json_of(child);
    }
  }
  return json;
}

}  // namespace poolprobe::model
