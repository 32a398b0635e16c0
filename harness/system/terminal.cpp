#include "harness/system/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "harness/system/cleanup.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

constexpr const char* kEraseLine = "\r\033[K";

bool is_terminal(int stream) {
  const char* term = std::getenv("TERM");
  return isatty(stream) == 1 && (term == nullptr || std::string_view(term) != "dumb");
}

bool wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_terminal(STDOUT_FILENO) && (no_colour == nullptr || *no_colour == '\0');
}

}  // namespace

void print_out(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return;
  }
  if (errno == EPIPE) die_of(SIGPIPE);
  throw std::system_error(errno, std::generic_category(), "cannot write to stdout");
}

void print_error(std::string_view message) {
  std::fputs((printable_lines(message) + "\n").c_str(), stderr);
}

std::string coloured(Colour colour, std::string_view text) {
  static const bool wanted = wants_colour();
  if (!wanted) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", static_cast<int>(colour), text);
}

Progress::Progress(std::string label, std::size_t total)
    : label_(std::move(label)), total_(total), shown_(is_terminal(STDERR_FILENO)) {
  draw("");
}

Progress::~Progress() {
  if (shown_) std::fputs(kEraseLine, stderr);
}

void Progress::advance(std::string_view remark) {
  const std::scoped_lock lock(mutex_);
  ++done_;
  draw(remark);
}

void Progress::draw(std::string_view remark) const {
  if (!shown_) return;
  const auto line =
      fmt::format("{}{} {}/{} {}", kEraseLine, label_, done_, total_, printable(remark));
  std::fputs(line.c_str(), stderr);
}

}  // namespace poolprobe
