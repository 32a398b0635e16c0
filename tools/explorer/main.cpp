// The command line of poolprobe-explore, which `poolprobe explore` launches.
#include <CLI/CLI.hpp>

#include "harness/commands/commands.hpp"
#include "harness/errors.hpp"
#include "harness/system/cleanup.hpp"
#include "tools/explorer/command.hpp"

int main(int argc, char** argv) {
  poolprobe::explorer::ExploreOptions options;
  CLI::App app("Runs scenarios on juc's real code, in every interleaving up to a bound.",
               "poolprobe explore");
  app.get_formatter()->column_width(32);
  const auto add_number = [&](const char* name, auto& value, int least, const char* help) {
    return app.add_option(name, value, help)
        ->type_name("N")
        ->capture_default_str()
        ->check(CLI::Range(least, std::numeric_limits<int>::max()).description(""));
  };
  app.add_option("FILE", options.paths, "Scenario files, folders of them, or bundled ids")
      ->type_name("")
      ->required();
  add_number("--preemptions", options.preemptions, 0, "Try every schedule with up to N");
  add_number("--max-schedules", options.most_schedules, 1, "Cut that search short after N");
  add_number("--random", options.random_schedules, 0, "Then try N schedules by random priorities");
  add_number("--seed", options.seed, 0, "For those");
  app.add_option("--replay", options.replay, "Run and trace one schedule")->type_name("TOKEN");
  app.add_option("--expected", options.expected, "Compare with the expected files in DIR")
      ->type_name("DIR");
  app.add_flag("--brief", options.brief, "Do not list the outcomes");
  CLI::Option* jdk = app.add_flag("--jdk", options.jdk, "Look for the JDK's outcomes among ours");
  add_number("--jdk-runs", options.jdk_runs, 1, "Runs on the JDK")->needs(jdk);
  app.add_option("--java-home", options.java_home, "Use this JDK")->type_name("DIR")->needs(jdk);
  app.footer(R"(Examples:
  poolprobe explore probes/races/execute_vs_shutdown.json --jdk
  poolprobe explore probes/scenarios --preemptions 1 --brief)");
  try {
    app.parse(argc, argv);
    const poolprobe::SignalWatcher watcher;
    return poolprobe::explorer::explore(options);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? poolprobe::kExitAgreed : poolprobe::kExitBadInput;
  } catch (const std::exception&) {
    return poolprobe::report_current_exception();
  }
}
