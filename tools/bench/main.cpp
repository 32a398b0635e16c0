// poolprobe-bench OUT_FOLDER ROUNDS [WORD...]: times juc beside its peers, in interleaved rounds.
// With words, only the workloads whose title holds one of them.
#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <list>
#include <set>
#include <sstream>

#include "harness/commands/commands.hpp"
#include "harness/errors.hpp"
#include "harness/subjects/jdk.hpp"
#include "harness/system/cleanup.hpp"
#include "harness/system/files.hpp"
#include "harness/system/layout.hpp"
#include "harness/system/process.hpp"
#include "harness/system/terminal.hpp"
#include "tools/bench/plan.hpp"
#include "tools/bench/results.hpp"

namespace poolprobe::bench {
namespace {

namespace fs = std::filesystem;
using Figures = std::array<Samples, 2>;

fs::path compile_java(const fs::path& classes) {
  const fs::path sources = fs::path(POOLPROBE_SOURCE_DIR) / "tools/bench";
  const Output output = run_process(
      {jdk_home({}) / "bin/javac", "-d", classes, "-sourcepath", sources, sources / "Bench.java"},
      Seconds(300));
  if (!output.failure.empty()) throw SetupError("javac " + output.failure + '\n' + output.err);
  return classes;
}

// Each peer is one process for the whole run, so that the JVMs stay warm.
class Peers {
 public:
  explicit Peers(const fs::path& out) {
    const fs::path folly = out / "folly/bin/bench-folly";
    const fs::path classes = compile_java(out / "bench-java");
    commands_["juc"] = commands_["bare"] = {bundled_program("bench-juc")};
    commands_["asio"] = {bundled_program("bench-asio")};
    commands_["tbb"] = {bundled_program("bench-tbb")};
    if (fs::exists(folly)) commands_["folly"] = {folly};
    for (const std::string queue : {"linked", "array"}) {
      // The throughput collector, on a heap that is ample and already paged in.
      commands_["jdk-" + queue] = {jdk_home({}) / "bin/java",
                                   "-XX:+UseParallelGC",
                                   "-Xms2g",
                                   "-Xmx2g",
                                   "-Xmn1g",
                                   "-XX:+AlwaysPreTouch",
                                   "-cp",
                                   classes,
                                   "Bench",
                                   queue};
    }
  }

  bool has(const std::string& peer) const { return commands_.contains(peer); }

  std::array<double, 2> measure(const std::string& peer, const Workload& workload) {
    std::unique_ptr<Process>& process = running_[{peer, workload.on_one_core}];
    if (!process) {
      Command command = commands_.at(peer);
      if (workload.on_one_core) {
        command.insert(command.begin(), {"/usr/bin/taskset", "-c", std::to_string(sched_getcpu())});
      }
      process = std::make_unique<Process>(command);
    }
    const Output output =
        process->exchange((peer == "bare" ? "bare_" : "") + workload.request, Seconds(300));
    std::array<double, 2> figures{};
    if (!(std::istringstream(output.out) >> figures[0] >> figures[1])) {
      throw SetupError(fmt::format("{} on {}: {}\n{}{}", peer, workload.title, output.failure,
                                   output.out, output.err));
    }
    return figures;
  }

 private:
  std::map<std::string, Command> commands_;
  std::map<std::pair<std::string, bool>, std::unique_ptr<Process>> running_;
};

std::map<std::string, Figures> measure_in_rounds(Peers& peers, const Workload& workload,
                                                 int rounds) {
  std::set<std::string> names{"juc"};
  for (const Comparison& comparison : workload.comparisons) {
    std::ranges::copy_if(comparison.peers, std::inserter(names, names.end()),
                         [&](const std::string& peer) { return peers.has(peer); });
  }
  std::vector<std::string> order(names.begin(), names.end());
  for (const std::string& peer : order) {
    for (int i = peer.starts_with("jdk") ? 3 : 1; i > 0; --i) peers.measure(peer, workload);
  }
  std::list<Process> busy;
  for (int i = 0; i < workload.busy_processes; ++i)
    busy.emplace_back(Command{"/bin/sh", "-c", "while :; do :; done"});
  std::map<std::string, Figures> measured;
  for (int round = 0; round < rounds; ++round) {
    for (const std::string& peer : order) {
      const auto figures = peers.measure(peer, workload);
      for (const std::size_t i : {0U, 1U}) measured[peer].at(i).push_back(figures.at(i));
    }
    std::ranges::rotate(order, order.begin() + 1);
  }
  return measured;
}

Row row_of(const Workload& workload, const Comparison& comparison,
           const std::map<std::string, Figures>& measured) {
  const Samples& ours = measured.at("juc").at(comparison.figure);
  Row row{workload.title + comparison.suffix, "limit", comparison.unit};
  row.goal = comparison.goal;
  Samples theirs(ours.size(), comparison.limit);
  for (const std::string& peer : comparison.peers) {
    if (!measured.contains(peer)) continue;
    const Samples& samples = measured.at(peer).at(comparison.figure);
    if (row.peer != "limit" && median(samples) >= median(theirs)) continue;
    row.peer = comparison.peers.size() > 1 ? "best: " + peer : peer;
    theirs = samples;
  }
  return with_figures(row, ours, theirs);
}

int run(const fs::path& out, int rounds, const std::vector<std::string>& words) {
  const auto is_chosen = [&](const std::string& title) {
    return words.empty() ||
           std::ranges::any_of(words, [&](auto& word) { return title.find(word) != title.npos; });
  };
  Peers peers(out);
  if (!peers.has("folly")) print_error("folly is left out: it needs micromamba");
  std::vector<Row> rows;
  std::string table = markdown_header();
  print_out(table);
  const auto keep = [&](const Row& row) {
    rows.push_back(row);
    table += markdown_line(row);
    print_out(markdown_line(row));
  };

  const double rounds_per_microsecond =
      1e6 / peers.measure("bare", {"calibration", "burn 1 1 50000 1000"})[0];
  std::vector<Workload> plan = executor_plan(rounds_per_microsecond);
  for (const auto& more : {stage_plan(), operation_plan(), latency_plan(), untuned_plan()})
    plan.insert(plan.end(), more.begin(), more.end());
  for (const Workload& workload : plan) {
    if (!is_chosen(workload.title)) continue;
    const auto measured = measure_in_rounds(peers, workload, rounds);
    for (const Comparison& goal : workload.comparisons) {
      if (goal.peers.empty() || peers.has(goal.peers.front()))
        keep(row_of(workload, goal, measured));
    }
  }
  measure_suite(std::min(rounds, 3), is_chosen, keep);
  if (rows.empty()) throw SetupError("no workload's title holds any of those words");

  write_atomically(out / "bench.json", json_of(rows));
  write_atomically(out / "bench.md", table);
  write_atomically(out / "bench.svg", chart_of(rows));
  const auto missed = std::ranges::count_if(rows, &Row::misses);
  print_out(fmt::format("\n{} goals met, {} missed; see {}\n",
                        std::ranges::count_if(rows, &Row::goal) - missed, missed,
                        (out / "bench.json").string()));
  return kExitAgreed;
}

}  // namespace
}  // namespace poolprobe::bench

int main(int argc, char** argv) {
  try {
    if (argc < 3 || std::stoi(argv[2]) < 1) {
      throw poolprobe::SetupError("usage: poolprobe-bench OUT_FOLDER ROUNDS [WORD...]");
    }
    const poolprobe::SignalWatcher watcher;
    return poolprobe::bench::run(argv[1], std::stoi(argv[2]), {argv + 3, argv + argc});
  } catch (const std::exception&) {
    return poolprobe::report_current_exception();
  }
}
