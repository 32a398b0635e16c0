#include "harness/system/layout.hpp"

#include <cerrno>

#include "harness/errors.hpp"
#include "harness/system/text.hpp"

namespace poolprobe {
namespace {

Layout find_layout() {
  const auto own_folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  // Once installed, the explorer runs from libexec.
  const auto beside_libexec = (own_folder / POOLPROBE_LIBEXEC_TO_BIN).lexically_normal();
  const bool in_libexec =
      (beside_libexec / POOLPROBE_BIN_TO_LIBEXEC).lexically_normal() == own_folder;
  const auto bin = in_libexec ? beside_libexec : own_folder;
  const auto data = (bin / POOLPROBE_BIN_TO_DATA).lexically_normal();
  const bool installed = std::filesystem::exists(data);
  const std::filesystem::path root = installed ? data : POOLPROBE_CHECKOUT;
  return {.installed = installed,
          .programs = installed ? (bin / POOLPROBE_BIN_TO_LIBEXEC).lexically_normal() : bin,
          .scenarios = root / (installed ? "scenarios" : "probes/scenarios"),
          .expected = root / "expected/jdk17",
          .transcript = root / "expected/documented/transcript.txt",
          .traits = root / (installed ? "traits.json" : "probes/traits.json"),
          .java = root / (installed ? "java" : "probes/java")};
}

}  // namespace

const Layout& layout() {
  static const Layout found = find_layout();
  return found;
}

std::string bundled_program(const std::string& name) {
  const auto path = layout().programs / name;
  if (!std::filesystem::exists(path)) {
    throw SetupError(path.string() + " is missing; " +
                     (layout().installed ? "install poolprobe again" : "run `make`"));
  }
  return path;
}

std::string own_name() { return shell_quoted(program_invocation_name); }

}  // namespace poolprobe
