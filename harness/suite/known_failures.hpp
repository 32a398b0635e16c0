// What a subject does today, as a team has accepted it: which scenarios pass, which are partial,
// and how each of the others fails. Any change for the worse fails a run.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/suite/result.hpp"

namespace poolprobe {

// How a case failed: each field that differs with its value, or why there was no answer. Long
// values are stored as hashes.
using Symptoms = std::map<std::string, Json>;
Symptoms symptoms_of(const Result& result);

class KnownFailures {
 public:
  KnownFailures() = default;

  // Throws InputError.
  static KnownFailures load(const std::filesystem::path& file);
  // The same, but an absent file is an empty list.
  static KnownFailures load_or_begin(const std::filesystem::path& file);

  // Lists the case as it is now, keeping its reason. `varies`: it fails differently from run to
  // run.
  void record(const Result& result, bool varies);
  // Saves the list, less the scenarios that no longer exist.
  void save(const Corpus& corpus);

  // Excuses a failure that is as listed. Fails a case that is worse than listed, and a listed
  // failure that now passes.
  void apply(Result& result) const;

  // A failure for each listed failure that names no scenario.
  std::vector<Result> vanished(const Corpus& corpus) const;

  std::size_t size() const { return failures_.size(); }

 private:
  struct Failure {
    std::string reason;
    std::optional<Symptoms> symptoms;  // none: any failure is accepted
    std::set<std::string> missing;
    bool varies = false;  // any result is accepted
  };

  Failure read_failure(const std::string& id, const Json& entry) const;
  std::set<std::string> read_names(const Json& list, const std::string& what) const;
  void apply_failure(const Failure& failure, Result& result) const;
  void fail_as_worse(Result& result, const std::string& change) const;

  std::filesystem::path file_;
  std::map<std::string, Failure> failures_;
  std::map<std::string, std::set<std::string>> agreeing_;  // to the fields lacked; none for a pass
};

}  // namespace poolprobe
