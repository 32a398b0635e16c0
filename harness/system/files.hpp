// Whole files. Both functions throw SetupError, naming the file and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace poolprobe {

std::string read_text(const std::filesystem::path& file);

// Makes missing folders. A reader sees the old text or the new, never a part.
void write_atomically(const std::filesystem::path& file, std::string_view text);

// Empty if the variable is not set.
std::string environment(const char* name);
std::vector<std::filesystem::path> folders_on_path();

}  // namespace poolprobe
