// A tree of scenarios, its tree of expected files, and the part of them that the user chose.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "harness/suite/options.hpp"
#include "harness/system/file_guard.hpp"
#include "model/scenario.hpp"

namespace poolprobe {

struct Entry {
  std::string id;  // TOPIC/NAME
  Scenario scenario;
  std::string problem;  // why the file cannot be used; if set, `scenario` is empty
};

class Corpus {
 public:
  // Throws SetupError if a folder is missing, or a pattern or the whole choice matches nothing.
  explicit Corpus(CorpusOptions options);

  // The chosen scenarios, by id.
  const std::vector<Entry>& entries() const { return entries_; }

  // The chosen expected files that have no scenario. Throws SetupError if the user named a tree of
  // scenarios but none of expected files.
  std::vector<Entry> orphans() const;

  // Chosen or not.
  bool has(const std::string& id) const { return ids_.contains(id); }

  // Both cover the whole tree, chosen or not.
  void guard_scenarios(FileGuard& guard) const;
  void guard_expected_files(FileGuard& guard) const;

  bool is_bundled() const;
  bool is_whole() const { return options_.patterns.empty() && options_.basis.empty(); }

  std::filesystem::path scenario_file(const std::string& id) const;
  std::filesystem::path expected_file(const std::string& id) const;

  // Shell text that runs `subcommand` on that scenario of these trees.
  std::string command_for(const std::string& subcommand, const std::string& id) const;

 private:
  Entry load(const std::string& id) const;

  CorpusOptions options_;
  std::filesystem::path scenarios_;
  std::filesystem::path expected_;
  std::set<std::string> ids_;
  std::vector<Entry> entries_;
  std::vector<std::string> orphan_ids_;
};

inline std::string topic_of(const std::string& id) { return id.substr(0, id.find('/')); }

}  // namespace poolprobe
