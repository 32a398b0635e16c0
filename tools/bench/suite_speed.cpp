// Times the commands that a user of the suite waits for.
#include <fmt/format.h>

#include <chrono>

#include "harness/errors.hpp"
#include "harness/system/cleanup.hpp"
#include "harness/system/files.hpp"
#include "harness/system/layout.hpp"
#include "harness/system/process.hpp"
#include "tools/bench/results.hpp"

namespace poolprobe::bench {
namespace {

namespace fs = std::filesystem;

double nanos_to_run(const Command& command) {
  const auto start = std::chrono::steady_clock::now();
  const Output output = run_process(command, Seconds(600));
  if (!output.failure.empty()) {
    throw SetupError(command.front() + ' ' + output.failure + '\n' + output.out + output.err);
  }
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

// `count` copies of one bundled scenario, and the command that checks them.
Command check_of_copies(const fs::path& folder, int count) {
  const fs::path root = folder / std::to_string(count);
  for (const auto& [tree, source] :
       {std::pair{"scenarios", layout().scenarios}, {"expected", layout().expected}}) {
    fs::create_directories(root / tree / "copy");
    for (int i = 0; i < count; ++i) {
      fs::copy(source / "shutdown/graceful.json", root / tree / fmt::format("copy/n{}.json", i));
    }
  }
  return {bundled_program("poolprobe"), "check",      "--scenarios",
          root / "scenarios",           "--expected", root / "expected"};
}

}  // namespace

void measure_suite(int rounds, const std::function<bool(const std::string&)>& is_chosen,
                   const std::function<void(const Row&)>& keep) {
  const auto compare = [&](const Row& row, const Command& command, const auto& theirs) {
    if (!is_chosen(row.workload)) return;
    Samples our_times;
    Samples their_times;
    nanos_to_run(command);
    for (int round = 0; round < rounds; ++round) {
      our_times.push_back(nanos_to_run(command));
      their_times.push_back(theirs());
    }
    keep(with_figures(row, our_times, their_times));
  };
  const auto row = [](const char* workload, const char* peer, double goal) {
    return Row{.workload = workload, .peer = peer, .unit = "ns", .goal = goal};
  };
  const std::string poolprobe = bundled_program("poolprobe");
  const std::string scenario = layout().scenarios / "shutdown/graceful.json";
  const ScratchFolder scratch;

  compare(row("suite: run one scenario", "a fresh JVM", 20), {poolprobe, "run", scenario},
          [&] { return nanos_to_run({poolprobe, "run", scenario, "--jdk"}); });
  compare(row("suite: check the corpus", "one JVM", 2), {poolprobe, "check"},
          [&] { return nanos_to_run({poolprobe, "check", "--jdk", "--jobs", "1"}); });
  compare(row("suite: a warm make probes", "limit", 1),
          {"/usr/bin/env", "-u", "MAKEFLAGS", "make", "-C", POOLPROBE_SOURCE_DIR, "probes",
           "BUILD=" + layout().programs.parent_path().string()},
          [] { return 5e9; });
  const Command few = check_of_copies(scratch.path(), 200);
  compare(row("suite: 2,000 scenarios", "ten times 200", 1), check_of_copies(scratch.path(), 2000),
          [&] { return 10 * nanos_to_run(few); });
  write_atomically(scratch.path() / "empty.cpp", "#include <juc/juc.hpp>\n");
  compare(row("suite: compile the main header", "limit", 1),
          {POOLPROBE_COMPILER, "-std=c++20", "-O2", "-I",
           fs::path(POOLPROBE_SOURCE_DIR) / "executor/include", "-c", scratch.path() / "empty.cpp",
           "-o", scratch.path() / "empty.o"},
          [] { return 1e9; });
}

}  // namespace poolprobe::bench
