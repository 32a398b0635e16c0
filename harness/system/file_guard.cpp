#include "harness/system/file_guard.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <iomanip>
#include <sstream>

#include "harness/errors.hpp"

namespace poolprobe {

namespace fs = std::filesystem;

FileGuard::Identity FileGuard::identity_of(const fs::path& file) {
  struct stat facts{};
  if (stat(file.c_str(), &facts) == 0) return std::pair(facts.st_dev, facts.st_ino);
  std::error_code unresolvable;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(file), unresolvable);
  return unresolvable ? file : resolved;
}

void FileGuard::reads(const fs::path& file, const std::string& role) {
  if (!file.empty()) roles_.emplace(identity_of(file), role);
}

void FileGuard::reads_files_named_in(const std::string& text, const std::string& role) {
  const auto read_if_there = [&](const std::string& word) {
    std::error_code absent;
    if (fs::is_regular_file(word, absent)) reads(word, role);
  };
  for (const char quote : {'\'', '"'}) {
    std::istringstream words(text);
    for (std::string word; words >> std::quoted(word, quote);) read_if_there(word);
  }
  for (const char separator : {':', '='}) {
    std::istringstream parts(text);
    for (std::string part; std::getline(parts, part, separator);) read_if_there(part);
  }
}

void FileGuard::writes(const fs::path& file, const std::string& option) {
  std::error_code absent;
  if (file.empty() || fs::is_other(file, absent)) return;
  if (fs::is_directory(file, absent)) {
    throw SetupError(fmt::format("{} needs a file, and {} is a folder", option, file.string()));
  }
  const auto [earlier, is_new] = roles_.emplace(identity_of(file), "also written by " + option);
  if (is_new) return;
  throw SetupError(fmt::format("{} would overwrite {}, which is {}; name another place", option,
                               file.string(), earlier->second));
}

}  // namespace poolprobe
