// Where the bundled data and the other programs are, in a build tree or an installation.
#pragma once

#include <filesystem>
#include <string>

namespace poolprobe {

struct Layout {
  bool installed = false;
  std::filesystem::path programs;
  std::filesystem::path scenarios;
  std::filesystem::path expected;
  std::filesystem::path transcript;
  std::filesystem::path traits;
  std::filesystem::path java;  // the sources of the Java runner and its adapters
};

const Layout& layout();

// The path of a bundled program, such as poolprobe-juc. Throws SetupError if it is not there.
std::string bundled_program(const std::string& name);

// This program as the user typed it, for the commands that messages suggest.
std::string own_name();

}  // namespace poolprobe
