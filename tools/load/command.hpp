// `poolprobe load`: plays a load file, and reports what the pool did.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace poolprobe::load {

struct LoadOptions {
  std::string file;
  std::uint64_t seed = 1;
  std::vector<std::string> varied;
  std::string json;
  std::string html;
  bool jdk = false;
  std::string java_home;
  bool schema = false;
};

// Returns the exit status.
int load_command(const LoadOptions& options);

}  // namespace poolprobe::load
