// The command line of poolprobe.
#include <CLI/CLI.hpp>
#include <functional>
#include <memory>

#include "harness/commands/command_line.hpp"
#include "harness/commands/commands.hpp"
#include "harness/errors.hpp"
#include "harness/fuzz/command.hpp"
#include "harness/system/cleanup.hpp"

namespace poolprobe {
namespace {

// What the parsed command line asks for.
using Action = std::function<int()>;

// Returns the subcommand and the options that `run` will get.
template <typename Options>
std::pair<CLI::App&, Options&> add_command(CLI::App& app, Action& action, const char* name,
                                           const char* help, int (*run)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App* command = app.add_subcommand(name, help);
  command->callback([&action, options, run] { action = [options, run] { return run(*options); }; });
  return {*command, *options};
}

void add_selection(CLI::App& app, CorpusOptions& options) {
  app.add_option("PATTERN", options.patterns,
                 "An id (TOPIC/NAME), a topic, a glob or part of an id")
      ->type_name("");
  add_text(app, "--basis", options.basis, "BASIS", "Only scenarios with this basis")
      ->check(CLI::IsMember({"contract", "implementation"}));
  add_text(app, "--scenarios", options.scenarios, "DIR", "Use the scenarios DIR/TOPIC/NAME.json");
}

void add_jobs(CLI::App& app, unsigned& jobs) {
  app.add_option("-j,--jobs", jobs, "Run at most N probes at once (default: by the cores)")
      ->type_name("N")
      ->check(CLI::Range(1, 128).description(""));
}

void add_corpus(CLI::App& app, SuiteOptions& options) {
  add_selection(app, options.corpus);
  add_text(app, "--expected", options.corpus.expected, "DIR", "Use the expected files in DIR");
  add_jobs(app, options.jobs);
}

void add_timeout(CLI::App& app, double& seconds) {
  const auto in_range = [](const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    return value >= 0.001 && value <= 86400 ? "" : "must be from 0.001 to 86400 seconds";
  };
  app.add_option("--timeout", seconds, "Time limit for one run of a scenario")
      ->type_name("SECONDS")
      ->capture_default_str()
      ->check(CLI::Validator(in_range, ""));
}

// Returns the options that name a subject.
std::array<CLI::Option*, 2> add_own_subject(CLI::App& app, SubjectOptions& options) {
  CLI::Option* command = add_text(app, "--subject", options.command, "COMMAND",
                                  "Run `COMMAND FILE` in place of the built-in probe");
  app.add_flag("--serve", options.serve, "Keep `COMMAND --serve` running between scenarios")
      ->needs(command);
  CLI::Option* java = add_text(app, "--java-subject", options.java_subject, "CLASS",
                               "Run a Java pool or adapter: a class, or a .java file")
                          ->excludes(command);
  add_text(app, "--classpath", options.classpath, "PATH", "The Java subject's classes and jars")
      ->needs(java);
  return {command, java};
}

void add_subject(CLI::App& app, SubjectOptions& options) {
  const auto [command, java] = add_own_subject(app, options);
  app.add_flag("--jdk", options.jdk, "Run on a real JDK")->excludes(command, java);
  add_java_home(app, options.java_home);
  add_timeout(app, options.timeout_seconds);
  app.parse_complete_callback([&options] {
    if (!options.java_home.empty() && !options.runs_on_java())
      throw CLI::RequiresError("--java-home", "--jdk or --java-subject");
  });
}

void add_check(CLI::App& app, Action& action) {
  auto [check, options] = add_command(app, action, "check",
                                      "Run scenarios and compare them with JDK 17", check_command);
  add_corpus(check, options);
  add_subject(check, options.subject);
  CLI::Option* fail_fast =
      check.add_flag("--fail-fast", options.fail_fast, "Start nothing after the first failure");
  check.add_flag("--no-causes", options.no_causes, "Do not search for what explains the failures");
  check.add_flag("-v,--verbose", options.verbose, "Show every scenario, not only the failures");
  CLI::Option* known = add_text(check, "--known-failures", options.known_failures, "FILE",
                                "Accept what FILE records, and fail on anything worse");
  add_text(check, "--write-known-failures", options.write_known_failures, "FILE",
           "Record in FILE what passes and how the rest fails, keeping its reasons")
      ->excludes(known, fail_fast);
  add_number(check, "--min-passed", options.min_passed, 0, "Fail if fewer than N pass");
  add_text(check, "--junit", options.junit, "FILE", "Write a JUnit report, for CI");
  add_text(check, "--json", options.json, "FILE", "Write a JSON report, for scripts");
  add_text(check, "--html", options.html, "FILE", "Write a page with the score and timelines");
  add_text(check, "--results", options.results, "DIR",
           "Write DIR/java and DIR/ours, for `diff -r`")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);  // `make probes` gives one first
  check.footer(R"(Examples:
  poolprobe check shutdown 'keep_alive/core_*'
  poolprobe check --subject ./my-probe --basis contract --html report.html
  poolprobe check --subject ./my-probe --write-known-failures known.json
  poolprobe check --subject ./my-probe --known-failures known.json --junit report.xml
  poolprobe check --java-subject com.example.MyPool --classpath build/classes
  poolprobe check --jdk --java-home /opt/jdk-25)");
}

void add_run(CLI::App& app, Action& action) {
  auto [run, options] =
      add_command(app, action, "run", "Print one scenario's observations", run_command);
  add_text(run, "FILE", options.file, "", "A scenario")->required();
  add_subject(run, options.subject);
  run.add_flag("--trace", options.trace, "First print the pool's state after each step");
  run.footer(R"(Examples:
  poolprobe run my.json --trace
  poolprobe run my.json --jdk)");
}

void add_capture(CLI::App& app, Action& action) {
  auto [capture, options] =
      add_command(app, action, "capture", "Write expected files from a JDK 17", capture_command);
  add_corpus(capture, options);
  add_java_home(capture, options.subject.java_home);
  add_timeout(capture, options.subject.timeout_seconds);
  capture.add_option("--runs", options.runs, "Runs of each scenario that must agree; at least 10")
      ->type_name("N")
      ->check(CLI::Range(kFewestCaptureRuns, 1'000'000).description(""));
  capture.add_flag("--verify", options.verify, "Write nothing, and fail on any difference");
  capture.footer(R"(Examples:
  poolprobe capture --scenarios my/scenarios --expected my/expected
  poolprobe capture shutdown/now --runs 500
  poolprobe capture --verify)");
}

void add_fuzz(CLI::App& app, Action& action) {
  auto [fuzz, options] =
      add_command(app, action, "fuzz", "Compare with JDK 17 on generated scenarios", fuzz_command);
  add_number(fuzz, "--seed", options.seed, 0, "The same seed gives the same scenarios");
  add_number(fuzz, "--count", options.count, 1, "How many scenarios");
  add_number(fuzz, "--first", options.first, 1, "The number of the first one");
  add_text(fuzz, "--shape", options.shape, "SHAPE", "Only scenarios of this shape")
      ->check(CLI::IsMember(kShapes));
  add_own_subject(fuzz, options.subject);
  add_java_home(fuzz, options.subject.java_home);
  add_timeout(fuzz, options.subject.timeout_seconds);
  add_jobs(fuzz, options.jobs);
  add_text(fuzz, "--out", options.out, "DIR", "Write a shrunk difference under DIR")
      ->capture_default_str();
  fuzz.add_flag("--print", options.print, "Print the scenarios, and run nothing");
  fuzz.footer(R"(Examples:
  poolprobe fuzz --seed 1 --count 5000
  poolprobe fuzz --shape wide --subject ./my-probe --out my/scenarios
  poolprobe fuzz --seed 1 --first 42 --count 1 --print)");
}

void add_list(CLI::App& app, Action& action) {
  auto [list, options] = add_command(app, action, "list", "Print ids and titles", list_command);
  add_selection(list, options.corpus);
  list.add_flag("--markdown", options.markdown, "Print a page, by topic");
  list.footer(R"(Examples:
  poolprobe list shutdown --basis contract)");
}

void add_commands(CLI::App& app, Action& action) {
  add_check(app, action);
  add_run(app, action);
  add_capture(app, action);
  add_list(app, action);
  add_fuzz(app, action);
  app.add_subcommand("explore", "Run a scenario in every interleaving; see `explore --help`");
  app.add_subcommand("load", "Show what a pool does under your traffic; see `load --help`");
  const auto add_plain = [&](const char* name, const char* help, int (*run)()) {
    app.add_subcommand(name, help)->callback([&action, run] { action = run; });
  };
  add_plain("transcript", "Print the documented runs as the probes saw them", transcript_command);
  add_plain("schema", "Print the JSON Schema of scenarios", schema_command);
  add_plain("traits", "Print what a runner must know of steps and fields", traits_command);
  add_plain("reference", "Print the reference of the scenario language", reference_command);
}

int run_command_line(int argc, char** argv) {
  // These have options of their own, and must inherit no blocked signals.
  const std::string command = argc > 1 ? argv[1] : "";
  if (command == "explore" || command == "load")
    become_program("poolprobe-" + command, {argv + 2, argv + argc});

  CLI::App app("Proves whether a thread pool behaves like JDK 17's ThreadPoolExecutor.",
               "poolprobe");
  app.set_version_flag("--version", "poolprobe " POOLPROBE_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(32);
  Action action;
  add_commands(app, action);
  app.footer(R"(Examples:
  poolprobe check                        the built-in executor against JDK 17
  poolprobe check --subject ./my-probe   your own pool against JDK 17
  poolprobe run my.json --jdk --trace    what the JDK does, step by step
  poolprobe check --help                 a command's options

Exit status: 0 all agree; 1 a difference, a crash or a hang; 2 bad input or set-up, or nothing ran.)");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitAgreed : kExitBadInput;
  }
  if (!action) {
    std::cerr << app.help();
    return kExitBadInput;
  }
  const SignalWatcher watcher;
  return action();
}

}  // namespace
}  // namespace poolprobe

int main(int argc, char** argv) {
  try {
    return poolprobe::run_command_line(argc, argv);
  } catch (const std::exception&) {
    return poolprobe::report_current_exception();
  }
}
