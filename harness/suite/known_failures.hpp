// The failures that a team has accepted for now, each with its reason.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/suite/result.hpp"

namespace poolprobe {

class KnownFailures {
 public:
  KnownFailures() = default;

  // Throws InputError.
  static KnownFailures load(const std::filesystem::path& file);

  // The list in `file`, if there is one, less what has stopped failing or no longer exists, plus
  // the failures among `results`. Saves it there.
  static KnownFailures update(const std::filesystem::path& file, const Corpus& corpus,
                              const std::vector<Result>& results);

  // Excuses a listed case that failed, and fails a listed case that passed.
  void apply(Result& result) const;

  // A failure for each listed id that names no scenario.
  std::vector<Result> vanished(const Corpus& corpus) const;

  std::size_t size() const { return reasons_.size(); }

 private:
  std::filesystem::path file_;
  std::map<std::string, std::string> reasons_;
};

}  // namespace poolprobe
