#include "harness/subjects/jdk.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <set>
#include <sstream>

#include "harness/errors.hpp"
#include "harness/system/cleanup.hpp"
#include "harness/system/files.hpp"
#include "harness/system/layout.hpp"
#include "harness/system/process.hpp"

namespace poolprobe {
namespace {

namespace fs = std::filesystem;

constexpr Seconds kCompileLimit{300};

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Sorted; empty if the folder cannot be read.
std::set<fs::path> folder_entries(const fs::path& folder) {
  std::error_code unreadable;
  return {fs::directory_iterator(folder, unreadable), fs::directory_iterator()};
}

bool is_jdk(const fs::path& home) {
  std::error_code unreadable;
  return fs::exists(home / "bin/java", unreadable) && fs::exists(home / "bin/javac", unreadable);
}

bool is_reference_jdk(const fs::path& home) {
  return !home.empty() && is_jdk(home) && fs::exists(home / "release") &&
         read_text(home / "release").find(fmt::format("JAVA_VERSION=\"{}", kReferenceJava)) !=
             std::string::npos;
}

fs::path find_reference_jdk() {
  std::vector<fs::path> homes{environment("JAVA_HOME")};
  std::istringstream search_path(environment("PATH"));
  for (std::string folder; std::getline(search_path, folder, ':');) {
    std::error_code absent;
    homes.push_back(fs::canonical(fs::path(folder) / "javac", absent).parent_path().parent_path());
  }
  for (const fs::path& home : folder_entries("/usr/lib/jvm")) homes.push_back(home);
  for (const fs::path& home : homes) {
    if (is_reference_jdk(home)) return home;
  }
  throw SetupError(
      "found no JDK 17 in JAVA_HOME, on PATH or under /usr/lib/jvm; install one (on Debian: "
      "openjdk-17-jdk-headless) or pass --java-home DIR");
}

fs::path cache_folder() {
  const fs::path cache = environment("XDG_CACHE_HOME");
  if (cache.is_absolute()) return cache / "poolprobe";
  const fs::path home = environment("HOME");
  if (home.empty()) throw SetupError("set HOME or XDG_CACHE_HOME: the Java runner is kept there");
  return home / ".cache/poolprobe";
}

// Compiles beside `classes` and renames, so that concurrent runs never see half of it.
void compile_runner(Command javac, const fs::path& classes) {
  fs::create_directories(classes.parent_path());
  const ScratchFolder scratch(classes.parent_path());
  const fs::path draft = scratch.path() / "classes";
  javac.insert(javac.end(), {"-d", draft});
  const Output output = run_process(javac, kCompileLimit);
  if (!output.failure.empty()) {
    throw SetupError(
        fmt::format("cannot compile the Java runner, which needs JDK {} or later: "
                    "{} {}\n{}",
                    kReferenceJava, javac.front(), output.failure, output.err));
  }
  std::error_code error;
  fs::rename(draft, classes, error);
  const bool another_run_won = error && fs::exists(classes);
  if (error && !another_run_won) throw fs::filesystem_error("cannot rename", draft, classes, error);
}

fs::path runner_classes(const fs::path& home) {
  Command javac{home / "bin/javac", "-Xlint", "--release", std::to_string(kReferenceJava),
                "-encoding",        "UTF-8",  "-cp",       POOLPROBE_GSON_JAR};
  std::string inputs = home;
  for (const fs::path& source : folder_entries(layout().java / "poolprobe")) {
    if (source.extension() != ".java") continue;
    javac.push_back(source);
    inputs += read_text(source);
  }
  fs::path classes = cache_folder() / fmt::format("java-{:016x}", std::hash<std::string>()(inputs));
  if (!fs::exists(classes)) compile_runner(javac, classes);
  return classes;
}

}  // namespace

Command java_runner(const fs::path& java_home) {
  if (!java_home.empty() && !is_jdk(java_home)) {
    throw SetupError(java_home.string() + " is not a JDK: it needs bin/java and bin/javac");
  }
  const fs::path home = fs::canonical(java_home.empty() ? find_reference_jdk() : java_home);
  if (!fs::exists(POOLPROBE_GSON_JAR)) {
    throw SetupError("the Java runner needs Gson at " POOLPROBE_GSON_JAR
                     "; install it (on Debian: libgoogle-gson-java)");
  }
  return {home / "bin/java", "@" + (layout().java / "jvm.args").string(), "-cp",
          runner_classes(home).string() + ":" POOLPROBE_GSON_JAR, "poolprobe.Main"};
}

}  // namespace poolprobe
