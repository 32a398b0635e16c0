// Standard output, with colour and a progress line on a terminal only.
#pragma once

#include <mutex>
#include <string>
#include <string_view>

namespace poolprobe {

// Writes `text` as it is. Pass users' text through printable() first.
void print_out(std::string_view text);

// Writes `message` and a line end to stderr, made printable.
void print_error(std::string_view message);

enum class Colour { red = 31, green = 32, yellow = 33 };

// `text` itself, unless stdout is a terminal that wants colour.
std::string coloured(Colour colour, std::string_view text);

// "LABEL 12/250", redrawn in place on stderr and erased at the end. Safe from any thread.
class Progress {
 public:
  Progress(std::string label, std::size_t total);
  ~Progress();

  // Counts one more as done; `remark` follows the count.
  void advance(std::string_view remark = "");

 private:
  void draw(std::string_view remark) const;

  const std::string label_;
  const std::size_t total_;
  const bool shown_;
  std::mutex mutex_;
  std::size_t done_ = 0;
};

}  // namespace poolprobe
