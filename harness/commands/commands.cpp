// The commands that need only a few lines.
#include "harness/commands/commands.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>

#include "harness/errors.hpp"
#include "harness/suite/documented.hpp"
#include "harness/system/layout.hpp"
#include "harness/system/terminal.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {

int transcript_command() {
  Json observed = Json::object();
  int status = kExitAgreed;
  for (const std::string_view documented : kDocumentedIds) {
    const std::string id(documented);
    const Answer answer = run_documented(id, Seconds(kDefaultTimeoutSeconds));
    observed[id] = answer.observations;
    if (answer.observed()) continue;
    print_error(fmt::format("{}: {}\n{}", id, answer.reason, answer.stderr_text));
    status = kExitDiffered;
  }
  for (const std::string& line : transcript_lines(observed)) print_out(printable(line) + "\n");
  return status;
}

int traits_command() {
  print_out(traits_text());
  return kExitAgreed;
}

int schema_command() {
  print_out(schema_text());
  return kExitAgreed;
}

int reference_command() {
  print_out(reference_page());
  return kExitAgreed;
}

void become_program(const std::string& name, std::vector<std::string> arguments) {
  std::string program = bundled_program(name);
  std::vector<char*> argv{program_invocation_name};  // for the commands that its messages suggest
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  execv(program.c_str(), argv.data());
  throw SetupError(fmt::format("cannot start {}: {}", program, std::strerror(errno)));
}

int report_current_exception() {
  try {
    throw;
  } catch (const InputError& error) {
    print_error(error.what());  // starts with file:line:column, for editors
  } catch (const std::exception& error) {
    const std::string message = error.what();
    print_error("poolprobe: " + message.substr(0, message.find_last_not_of('\n') + 1));
  }
  return kExitBadInput;
}

}  // namespace poolprobe
