#include "harness/system/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <sstream>

#include "harness/errors.hpp"
#include "harness/system/cleanup.hpp"
#include "harness/system/limits.hpp"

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
  unlink(draft.c_str());  // if it were a link, its target would be written
  try {
    write_in_place(draft, text);
    if (fs::exists(file)) fs::permissions(draft, fs::status(file).permissions());
    fs::rename(draft, file);
  } catch (const std::system_error&) {
    unlink(draft.c_str());
    throw;
  }
}

// stdout or stderr, if `file` is the one that it writes to.
std::FILE* own_stream_on(const fs::path& file) {
  std::error_code absent;
  if (fs::equivalent(file, "/proc/self/fd/1", absent)) return stdout;
  return fs::equivalent(file, "/proc/self/fd/2", absent) ? stderr : nullptr;
}

}  // namespace

std::string read_text(const fs::path& file) {
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) throw_system_error("cannot read " + file.string(), errno);
  std::ostringstream text;
  text << stream.rdbuf();
  return std::move(text).str();
}

void write_atomically(const fs::path& file, std::string_view text) {
  try {
    // A rename would replace a device, a pipe, or the log to which /dev/stdout is redirected.
    if (fs::is_other(file)) return write_in_place(file, text);
    if (std::FILE* stream = own_stream_on(file)) {
      if (std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
          std::fflush(stream) == 0)
        return;
      throw std::system_error(errno, std::generic_category());
    }
    uninterrupted([&] { replace_file(fs::weakly_canonical(fs::absolute(file)), text); });
  } catch (const std::system_error& error) {
    throw SetupError(fmt::format("cannot write {}: {}", file.string(), error.code().message()));
  }
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::filesystem::path> folders_on_path() {
  std::vector<std::filesystem::path> folders;
  std::istringstream list(environment("PATH"));
  for (std::string folder; std::getline(list, folder, ':');) folders.emplace_back(folder);
  return folders;
}

}  // namespace poolprobe
