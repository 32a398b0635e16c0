#pragma once

#include <string>
#include <vector>

namespace poolprobe {

// Printable text in columns that are aligned on the left. A very wide cell pushes only its own row.
std::string aligned_table(std::vector<std::vector<std::string>> rows);

}  // namespace poolprobe
