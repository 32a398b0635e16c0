// A user's folders, and the real poolprobe command run on them with shell scripts as subjects.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "harness/subjects/subject.hpp"
#include "harness/suite/expected.hpp"
#include "harness/system/files.hpp"
#include "harness/system/text.hpp"
#include "harness/tests/skipping.hpp"

namespace poolprobe {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

// Records "zeroth", then "after": the reverse of their order by name.
inline constexpr const char* kScenario = R"({"title": "A task runs", "pool": {},
"steps": [{"do": "execute", "task": "A", "as": "zeroth"},
          {"do": "observe", "of": ["pool_size", "started"], "as": "after"}]})";
inline constexpr const char* kObserved =
    R"({"zeroth":"ok","after":{"pool_size":1,"started":["A"]}})";
inline constexpr const char* kOneWorkerTooMany =
    R"({"zeroth":"ok","after":{"pool_size":2,"started":["A"]}})";

inline std::string echoing(const std::string& text) {
  return "printf '%s\\n' " + shell_quoted(text);
}

// A script that gives these observations, and `more` keys beside them.
inline std::string observing(const std::string& observations, const std::string& more = "") {
  return echoing("{\"observations\":" + observations + more + "}");
}

// kScenario with one piece of its text replaced.
inline std::string scenario_with(const std::string& old_text, const std::string& new_text) {
  std::string text = kScenario;
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

class Workspace : public ::testing::Test {
 protected:
  Workspace() { add("pool/runs"); }

  std::string path(const std::string& name) const { return folder_.path() / name; }
  std::string text_of(const std::string& name) const { return read_text(path(name)); }
  bool exists(const std::string& name) const { return std::filesystem::exists(path(name)); }
  void write(const std::string& name, const std::string& text) const {
    write_atomically(path(name), text);
  }

  void write_script(const std::string& name, const std::string& body) const {
    write(name, "#!/bin/sh\n" + body + "\n");
    std::filesystem::permissions(path(name), std::filesystem::perms::owner_all);
  }

  // A scenario, and an expected file that holds kObserved.
  void add(const std::string& id, const std::string& scenario = kScenario,
           const Json& trace = Json::array()) const {
    write("scenarios/" + id + ".json", scenario);
    save_expected(path("expected/" + id + ".json"),
                  {parse_scenario(scenario, id).hash, "mock", Json::parse(kObserved), trace});
  }

  // Runs shell text in the workspace, with poolprobe on PATH and its own cache and scratch folders.
  Command in_workspace(const std::string& line) const {
    std::filesystem::create_directory(path("tmp"));
    return {
        "/bin/sh",
        "-c",
        R"(cd "$1" && export PATH="$2:$PATH" XDG_CACHE_HOME="$1/cache" TMPDIR="$1/tmp" && )" + line,
        "sh",
        folder_.path(),
        POOLPROBE_BIN_DIR};
  }
  Output shell(const std::string& line) const {
    return run_process(in_workspace(line), Seconds(300));
  }

  static std::string on_folders(const std::string& subcommand) {
    return "poolprobe " + subcommand + " --scenarios scenarios --expected expected ";
  }

  Output check(const std::string& subject_script, const std::string& arguments = "") const {
    write_script("subject", subject_script);
    return shell(on_folders("check") + "--subject ./subject " + arguments);
  }

 private:
  const ScratchFolder folder_;
};

// Matches an Output by its exit status and by texts that its stdout and stderr together hold.
template <typename... Texts>
auto Exits(int status, const Texts&... texts) {
  return ::testing::ResultOf(
      [](const Output& output) {
        return "status " + std::to_string(output.exit_code.value_or(-1)) + "\n" + output.out +
               output.err;
      },
      AllOf(::testing::StartsWith("status " + std::to_string(status) + "\n"), HasSubstr(texts)...));
}

inline void PrintTo(const Output& output, std::ostream* stream) { *stream << output.failure; }

}  // namespace poolprobe
