#include "harness/system/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

#include "harness/errors.hpp"
#include "harness/system/cleanup.hpp"

namespace poolprobe {
namespace {

namespace fs = std::filesystem;

void write_in_place(const fs::path& file, std::string_view text) {
  std::ofstream stream(file, std::ios::binary);
  stream << text;
  stream.close();
  if (!stream) throw std::system_error(errno, std::generic_category());
}

void replace_file(const fs::path& file, std::string_view text) {
  fs::create_directories(file.parent_path());
  const fs::path draft = file.parent_path() / fmt::format(".poolprobe-{}.tmp", getpid());
  try {
    write_in_place(draft, text);
    fs::rename(draft, file);
  } catch (const std::system_error&) {
    unlink(draft.c_str());
    throw;
  }
}

}  // namespace

std::string read_text(const fs::path& file) {
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) throw SetupError(fmt::format("cannot read {}: {}", file.string(), strerror(errno)));
  std::ostringstream text;
  text << stream.rdbuf();
  return std::move(text).str();
}

void write_atomically(const fs::path& file, std::string_view text) {
  try {
    // A rename would replace a device or a pipe, such as /dev/stdout, instead of writing to it.
    if (fs::is_other(file)) return write_in_place(file, text);
    uninterrupted([&] { replace_file(fs::weakly_canonical(fs::absolute(file)), text); });
  } catch (const std::system_error& error) {
    throw SetupError(fmt::format("cannot write {}: {}", file.string(), error.code().message()));
  }
}

}  // namespace poolprobe
