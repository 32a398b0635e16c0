// Which scenarios a command works on.
#pragma once

#include <string>
#include <vector>

namespace poolprobe {

// An empty string stands for an option that was not given.
struct CorpusOptions {
  std::vector<std::string> patterns;
  std::string scenarios;
  std::string expected;
  std::string basis;
};

}  // namespace poolprobe
