// The command line of poolprobe-load, which `poolprobe load` launches.
#include "harness/commands/command_line.hpp"
#include "harness/commands/commands.hpp"
#include "harness/errors.hpp"
#include "harness/system/cleanup.hpp"
#include "tools/load/command.hpp"

namespace poolprobe::load {
namespace {

void add_options(CLI::App& app, LoadOptions& options) {
  CLI::Option* file = add_text(app, "FILE", options.file, "", "A load file");
  add_number(app, "--seed", options.seed, 0, "The same seed gives the same traffic");
  app.add_option("--vary", options.varied,
                 "Try these values of a key of the pool, or of a semaphore")
      ->type_name("KEY=A,B")
      ->allow_extra_args(false);
  add_text(app, "--html", options.html, "FILE", "Write a page with charts over time");
  add_text(app, "--json", options.json, "FILE", "Write the figures, for scripts");
  CLI::Option* jdk = app.add_flag("--jdk", options.jdk, "Also play it on a real JDK, in real time");
  add_java_home(app, options.java_home)->needs(jdk);
  app.add_flag("--schema", options.schema, "Print the JSON Schema of load files")->excludes(file);
  app.callback([&options] {
    if (options.file.empty() && !options.schema) throw CLI::RequiredError("FILE");
  });
}

}  // namespace
}  // namespace poolprobe::load

int main(int argc, char** argv) {
  poolprobe::load::LoadOptions options;
  CLI::App app(
      "Plays your traffic on juc's real code in virtual time, and shows what the pool does.",
      "poolprobe load");
  app.get_formatter()->column_width(32);
  poolprobe::load::add_options(app, options);
  app.footer(R"(A load file:
  {"pool": {"core": 12, "queue": "array", "capacity": 24},
   "semaphores": {"db": 8},
   "traffic": [{"seconds": 600, "per_second": 150}, {"seconds": 30, "per_second": 400}],
   "task": [{"ms": 5}, {"ms": 45, "spread": "exponential", "holds": "db"}],
   "queue_budget_ms": 100}

Examples:
  poolprobe load orders.json --html orders.html
  poolprobe load orders.json --vary core=8,12,16 --vary capacity=8,24,100 --vary db=8,16
  poolprobe load orders.json --jdk

Exit status: 0 it was played; 1 it ran away, or the JDK differs; 2 bad input or set-up.)");
  try {
    app.parse(argc, argv);
    const poolprobe::SignalWatcher watcher;
    return poolprobe::load::load_command(options);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? poolprobe::kExitAgreed : poolprobe::kExitBadInput;
  } catch (const std::exception&) {
    return poolprobe::report_current_exception();
  }
}
