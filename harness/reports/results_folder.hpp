// Both sides' observations as files, DIR/java/ID.json and DIR/ours/ID.json, for `diff -r`.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "harness/reports/report.hpp"
#include "harness/suite/corpus.hpp"
#include "harness/system/file_guard.hpp"

namespace poolprobe {

// The folder lists what was written to it, so that a later run replaces those files and no others.
class ResultsFolder {
 public:
  // Throws SetupError if DIR/java or DIR/ours holds a file that is someone else's.
  ResultsFolder(std::filesystem::path folder, const Corpus& corpus, FileGuard& guard);

  void write(const Report& report) const;

 private:
  std::filesystem::path folder_;
  std::set<std::string> earlier_files_;  // relative to the folder
};

}  // namespace poolprobe
