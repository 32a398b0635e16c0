// libFuzzer target. Any bytes are either refused with one clean line that has a place, or are a
// scenario that keeps its meaning when it is written out and read again.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "model/scenario.hpp"

namespace {

void insist(bool holds, std::string_view claim, std::string_view detail) {
  if (holds) return;
  std::fprintf(stderr, "%s: %s\n", std::string(claim).c_str(), std::string(detail).c_str());
  std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using poolprobe::parse_scenario;
  poolprobe::Scenario scenario;
  try {
    scenario = parse_scenario({reinterpret_cast<const char*>(data), size}, "f");
  } catch (const poolprobe::InputError& error) {
    const std::string_view message = error.what();
    insist(message.starts_with("f:") && message.size() < 10'000, "no place, or too long", message);
    insist(std::all_of(message.begin(), message.end(), [](char c) { return c >= ' ' && c <= '~'; }),
           "not one line of plain text", message);
    return 0;
  }
  const std::string fixture = poolprobe::fixture_text(scenario);
  insist(parse_scenario(fixture, "fixture").hash == scenario.hash, "the hash changed", fixture);
  insist(parse_scenario(scenario.plain.dump(), "plain").plain == scenario.plain,
         "filling defaults twice changed them", fixture);
  return 0;
}
