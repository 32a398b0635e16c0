#include "harness/reports/results_folder.hpp"

#include <fmt/format.h>

#include <map>

#include "harness/errors.hpp"
#include "harness/system/files.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

namespace fs = std::filesystem;

constexpr const char* kListOfFiles = ".poolprobe-results";

std::string one_value_a_line(const Json& observations) {
  return printable_lines(observations.dump(2, ' ', false, Json::error_handler_t::replace)) + "\n";
}

}  // namespace

ResultsFolder::ResultsFolder(fs::path folder, const Corpus& corpus, FileGuard& guard)
    : folder_(std::move(folder)) {
  guard.writes(folder_ / kListOfFiles, "--results");
  std::set<std::string> listed;
  if (fs::exists(folder_ / kListOfFiles)) {
    for (std::string& line : split_lines(read_text(folder_ / kListOfFiles)))
      listed.insert(std::move(line));
  }
  for (const char* side : {"java", "ours"}) {
    if (!fs::exists(folder_ / side)) continue;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder_ / side)) {
      if (!file.is_symlink() && file.is_directory()) continue;
      const std::string name = file.path().lexically_relative(folder_);
      if (file.is_symlink() || !listed.contains(printable(name))) {
        throw SetupError(
            fmt::format("--results did not write {}; move it away, or name another folder",
                        file.path().string()));
      }
      guard.writes(file.path(), "--results");
      earlier_files_.insert(name);
    }
  }
  for (const char* side : {"java", "ours"}) {
    for (const Entry& entry : corpus.entries()) {
      const std::string name = fmt::format("{}/{}.json", side, entry.id);
      if (!earlier_files_.contains(name)) guard.writes(folder_ / name, "--results");
    }
  }
}

void ResultsFolder::write(const Report& report) const {
  std::map<std::string, std::string> files;
  for (const Result& result : report.results) {
    if (result.scenario == nullptr && result.status != Status::invalid && !result.compared)
      continue;  // not a case
    // A side with no answer has no file. Java's is then null, so that diff still has a name to
    // show.
    files["java/" + result.id + ".json"] = one_value_a_line(result.java.observations);
    if (result.answer.observed())
      files["ours/" + result.id + ".json"] = one_value_a_line(result.answer.observations);
  }
  for (const std::string& name : earlier_files_) {
    if (files.contains(name)) continue;
    fs::remove(folder_ / name);
    std::error_code not_empty;
    fs::remove((folder_ / name).parent_path(), not_empty);
  }
  std::string list;
  for (const auto& [name, text] : files) list += printable(name) + "\n";
  write_atomically(folder_ / kListOfFiles, list);
  for (const char* side : {"java", "ours"}) fs::create_directories(folder_ / side);
  for (const auto& [name, text] : files) {
    if (!earlier_files_.contains(name) || read_text(folder_ / name) != text)
      write_atomically(folder_ / name, text);
  }
}

}  // namespace poolprobe
