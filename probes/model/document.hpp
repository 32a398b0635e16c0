// JSON as people save it, with the place of every key and value.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/scenario.hpp"

namespace poolprobe::model {

inline constexpr std::size_t kMaxNesting = 64;
inline constexpr std::size_t kMaxJsonMib = 256;  // observations can be far larger than a scenario

// Where something was typed and, if it is one of a repeat's copies, which.
struct Position {
  std::uint32_t offset = 0;
  std::optional<std::int32_t> round;
};

struct Node {
  // A scalar, or an empty array or object that gives the type. A whole number in the range of
  // int64_t has that type however it was written; every other number is a double.
  Json value;
  std::vector<Node> children;  // as written
  std::string key;             // in the parent, if that is an object
  Position position;
  Position key_position;

  const Node* find(std::string_view name) const;
  const Node& at(std::string_view name) const { return *find(name); }
  const std::string& text() const { return value.get_ref<const std::string&>(); }
};

// Takes a byte order mark, any line ending and comments. Refuses a duplicate key.
class Document {
 public:
  // Throws InputError. `text` must outlive the document.
  Document(std::string_view text, std::string origin, std::size_t limit_mib);

  const Node& root() const { return unrolled_ ? *unrolled_ : typed_; }
  // From now on root() is this tree, whose positions are in the same text.
  void unroll_to(Node root) { unrolled_ = std::move(root); }

  int line_of(std::size_t offset) const;
  // The way to what was typed there, such as "tasks.A[0]".
  std::string path_to(Position position) const;
  Json::json_pointer pointer_to(Position position) const;
  [[noreturn]] void fail_at(std::size_t offset, const std::string& cause) const;
  [[noreturn]] void fail_at(Position position, const std::string& cause) const;
  [[noreturn]] void fail(const Node& node, const std::string& cause) const {
    fail_at(node.position, cause);
  }
  [[noreturn]] void fail_key(const Node& node, const std::string& cause) const {
    fail_at(node.key_position, cause);
  }

 private:
  std::string_view text_;
  std::string origin_;
  std::vector<std::size_t> line_starts_{0};
  Node typed_;
  std::optional<Node> unrolled_;
};

// Stops just past the limit, which is enough for Document to refuse the file.
std::string read_up_to(const std::filesystem::path& file, std::size_t limit_mib);

Json json_of(const Node& node);

}  // namespace poolprobe::model
