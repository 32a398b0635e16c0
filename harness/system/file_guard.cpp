#include "harness/system/file_guard.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <wordexp.h>

#include <algorithm>
#include <span>

#include "harness/errors.hpp"
#include "harness/system/files.hpp"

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
    for (const fs::path& folder : folders_on_path()) {
      if (fs::is_regular_file(folder / word, absent)) reads(folder / word, role);
    }
  };
  // wordexp refuses the shell's operators. The others part a class path, or an option and its
  // value.
  for (const std::string_view separators : {"|&;<>(){}\n", "|&;<>(){}\n:="}) {
    std::string words = text;
    std::ranges::replace_if(
        words, [&](char letter) { return separators.find(letter) != std::string_view::npos; }, ' ');
    wordexp_t expanded{};
    if (wordexp(words.c_str(), &expanded, WRDE_NOCMD) != 0) continue;
    std::ranges::for_each(std::span(expanded.we_wordv, expanded.we_wordc), read_if_there);
    wordfree(&expanded);
  }
}

void FileGuard::reads_all_in(const fs::path& folder, const std::string& role) {
  std::error_code absent;
  for (const fs::path& file : fs::recursive_directory_iterator(folder, absent)) reads(file, role);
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
