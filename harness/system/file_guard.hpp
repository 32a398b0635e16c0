// Keeps a command from writing over a file that it reads, or that it writes for another purpose.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <string>
#include <variant>

namespace poolprobe {

// Files are compared by what they are, not by name, so links hide nothing.
class FileGuard {
 public:
  // `role` completes "it is ...", as "a scenario" does. An empty path is skipped, here and below.
  void reads(const std::filesystem::path& file, const std::string& role);
  // Each word of a shell command or a class path that names a file.
  void reads_files_named_in(const std::string& text, const std::string& role);
  void reads_all_in(const std::filesystem::path& folder, const std::string& role);

  // Throws SetupError if the file is already spoken for. Devices and pipes may be shared.
  void writes(const std::filesystem::path& file, const std::string& option);

 private:
  // A device and an inode or, for a file that is yet to be made, its resolved path.
  using Identity = std::variant<std::pair<dev_t, ino_t>, std::filesystem::path>;

  static Identity identity_of(const std::filesystem::path& file);

  std::map<Identity, std::string> roles_;
};

}  // namespace poolprobe
