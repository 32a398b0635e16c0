#include "harness/subjects/jdk.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <limits>
#include <set>
#include <sstream>

#include "harness/errors.hpp"
#include "harness/system/cleanup.hpp"
#include "harness/system/files.hpp"
#include "harness/system/layout.hpp"
#include "harness/system/limits.hpp"
#include "harness/system/process.hpp"
#include "harness/system/terminal.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

namespace fs = std::filesystem;

constexpr Seconds kCompileLimit{300};

// Sorted; empty if the folder cannot be read.
std::set<fs::path> folder_entries(const fs::path& folder) {
  std::error_code unreadable;
  return {fs::directory_iterator(folder, unreadable), fs::directory_iterator()};
}

bool is_jdk(const fs::path& home) {
  std::error_code unreadable;
  return fs::exists(home / "bin/java", unreadable) && fs::exists(home / "bin/javac", unreadable);
}

// 0 if it is no JDK.
int feature_of(const fs::path& home) {
  if (home.empty() || !is_jdk(home) || !fs::exists(home / "release")) return 0;
  constexpr std::string_view kKey = "JAVA_VERSION=\"";
  const std::string release = read_text(home / "release");
  const std::size_t found = release.find(kKey);
  return found == std::string::npos ? 0 : std::atoi(&release[found + kKey.size()]);
}

// The first in JAVA_HOME, on PATH or under /usr/lib/jvm whose feature version is in the range.
fs::path find_jdk(int oldest, int newest) {
  std::vector<fs::path> homes{environment("JAVA_HOME")};
  for (const fs::path& folder : folders_on_path()) {
    std::error_code absent;
    homes.push_back(fs::canonical(folder / "javac", absent).parent_path().parent_path());
  }
  for (const fs::path& home : folder_entries("/usr/lib/jvm")) homes.push_back(home);
  for (const fs::path& home : homes) {
    if (const int feature = feature_of(home); feature >= oldest && feature <= newest) return home;
  }
  return {};
}

// Where the user's cache cannot be written, as in many containers, each run compiles afresh.
fs::path cache_folder() {
  const fs::path xdg = environment("XDG_CACHE_HOME");
  fs::path cache =
      (xdg.is_absolute() ? xdg : fs::path(environment("HOME")) / ".cache") / "poolprobe";
  std::error_code unwritable;
  if (cache.is_absolute()) fs::create_directories(cache, unwritable);
  if (cache.is_absolute() && access(cache.c_str(), W_OK) == 0 &&
      is_utf8(fs::canonical(cache).string()))
    return cache;
  static const ScratchFolder for_this_run;
  return for_this_run.path();
}

// Starts a JDK's tool free of the settings that CI jobs make for their own JVMs, and in a locale
// that can spell any path. A class path cannot hold a colon, so `classes` becomes descriptor 9.
Command in_clean_environment(const fs::path& tool, const fs::path& classes = "/") {
  constexpr const char* kScript =
      "unset JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS JDK_JAVAC_OPTIONS "
      "_JAVA_LAUNCHER_DEBUG; "
      R"(export LC_ALL=C.UTF-8; exec 9<"$1"; shift; exec "$0" "$@")";
  return {"/bin/sh", "-c", kScript, tool, classes};
}

// Compiles beside `classes` and renames, so that concurrent runs never see half of it.
void compile_runner(Command javac, const fs::path& classes) {
  const ScratchFolder scratch(classes.parent_path());
  const fs::path draft = scratch.path() / "classes";
  javac.insert(javac.end(), {"-d", draft});
  const Output output = run_process(javac, kCompileLimit);
  if (!output.failure.empty()) {
    if (tells_of_refused_thread(output.out + output.err))
      throw Shortage::of_processes("javac cannot start its threads");
    throw SetupError(
        fmt::format("cannot compile the Java runner, which needs JDK {} or later: javac {}\n{}{}",
                    kReferenceJava, output.failure, output.out, output.err));
  }
  std::error_code error;
  fs::rename(draft, classes, error);
  const bool another_run_won = error && fs::exists(classes);
  if (error && !another_run_won) throw fs::filesystem_error("cannot rename", draft, classes, error);
}

// A folder of probes/java whose sources are in the package `poolprobe`.
struct JavaProgram {
  const char* folder;
  const char* main_class_file;
};

constexpr JavaProgram kScenarioRunner{"runner", "Main.class"};
constexpr JavaProgram kLoadPlayer{"load", "LoadPlayer.class"};

fs::path classes_of(const JavaProgram& program, const fs::path& home) {
  Command javac = in_clean_environment(home / "bin/javac");
  javac.insert(javac.end(), {"-Xlint", "--release", std::to_string(kReferenceJava), "-encoding",
                             "UTF-8", "-cp", POOLPROBE_GSON_JAR});
  std::string inputs = home;
  for (const fs::path& source : folder_entries(layout().java / program.folder / "poolprobe")) {
    if (source.extension() != ".java") continue;
    javac.push_back(source);
    inputs += read_text(source);
  }
  fs::path classes = cache_folder() / fmt::format("java-{:016x}", std::hash<std::string>()(inputs));
  if (!fs::exists(classes / "poolprobe" / program.main_class_file)) {
    // A cleaner of old files may have left the folders.
    std::error_code not_empty;
    for (const fs::path& folder : {classes / "poolprobe", classes}) fs::remove(folder, not_empty);
    compile_runner(javac, classes);
  }
  return classes;
}

// All but the main class. `more_classes` continues the class path.
Command java_with(const JavaProgram& program, const fs::path& java_home,
                  const std::string& more_classes) {
  const fs::path home = jdk_home(java_home);
  if (!fs::exists(POOLPROBE_GSON_JAR)) {
    throw SetupError("the Java runner needs Gson at " POOLPROBE_GSON_JAR
                     "; install it (on Debian: libgoogle-gson-java)");
  }
  Command java = in_clean_environment(home / "bin/java", classes_of(program, home));
  java.insert(java.end(), {"@" + (layout().java / "runner/jvm.args").string(),
                           "-Dpoolprobe.traits=" + layout().traits.string(), "-cp",
                           "/proc/self/fd/9:" POOLPROBE_GSON_JAR + more_classes});
  return java;
}

}  // namespace

fs::path find_reference_jdk() { return find_jdk(kReferenceJava, kReferenceJava); }

fs::path jdk_to_run(const fs::path& java_home) {
  if (!java_home.empty() || !find_reference_jdk().empty()) return java_home;
  fs::path later = find_jdk(kReferenceJava, std::numeric_limits<int>::max());
  if (!later.empty())
    print_error(fmt::format("poolprobe: there is no JDK 17 here, so this runs on JDK {}",
                            feature_of(later)));
  return later;
}

fs::path jdk_home(const fs::path& java_home) {
  if (!java_home.empty() && !is_jdk(java_home)) {
    throw SetupError(java_home.string() + " is not a JDK: it needs bin/java and bin/javac");
  }
  const fs::path home = java_home.empty() ? find_reference_jdk() : java_home;
  if (home.empty()) {
    throw SetupError(
        "found no JDK 17 in JAVA_HOME, on PATH or under /usr/lib/jvm; install one (the package "
        "openjdk-17-jdk-headless, or conda-forge's openjdk=17) or pass --java-home DIR");
  }
  return fs::canonical(home);
}

Command java_load_player(const fs::path& java_home) {
  Command java = java_with(kLoadPlayer, java_home, "");
  java.emplace_back("poolprobe.LoadPlayer");
  return java;
}

Command java_runner(const fs::path& java_home) {
  Command java = java_with(kScenarioRunner, java_home, "");
  java.emplace_back("poolprobe.Main");
  return java;
}

Command java_runner(const fs::path& java_home, const std::string& subject,
                    const std::string& classpath) {
  if (subject.ends_with(".java")) read_text(subject);  // or says why not
  std::istringstream entries(classpath);
  for (std::string entry; std::getline(entries, entry, ':');) {
    const fs::path place = entry.ends_with("*") ? fs::path(entry).parent_path() : fs::path(entry);
    if (!place.empty() && !fs::exists(place))
      throw SetupError("--classpath names " + entry + ", which does not exist");
  }
  static const ScratchFolder prepared;
  Command java =
      java_with(kScenarioRunner, java_home,
                ":" + prepared.path().string() + ":" + (classpath.empty() ? "." : classpath));
  Command prepare = java;
  prepare.insert(prepare.end(), {"poolprobe.Prepare", subject, prepared.path()});
  const Output output = run_process(prepare, kCompileLimit);
  if (tells_of_refused_thread(output.err))
    throw Shortage::of_processes("javac cannot start its threads");
  if (!output.failure.empty()) {
    throw SetupError(fmt::format("cannot use {} as the subject: {}", subject,
                                 output.err.empty() ? "java " + output.failure : output.err));
  }
  java.insert(java.end(), {"-Dpoolprobe.subject=true", "poolprobe.Main"});
  return java;
}

}  // namespace poolprobe
