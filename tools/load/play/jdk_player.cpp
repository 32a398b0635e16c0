// Feeds LoadPlayer.java its tasks a little ahead of their time, and records the events that it
// sends back. That file describes the lines that the two exchange.
#include <fmt/format.h>

#include <sstream>

#include "harness/errors.hpp"
#include "harness/system/process.hpp"
#include "harness/system/text.hpp"
#include "tools/load/play/players.hpp"

namespace poolprobe::load {
namespace {

// Beyond this a JVM would measure its own timers and its log, more than the pool.
constexpr double kMostPartsASecond = 20'000;
constexpr Nanos kBatchLength = 100 * kMillisecond;
constexpr Nanos kLead = 500 * kMillisecond;
constexpr Seconds kAnswerLimit{60};

Json settings_of(const Load& load) {
  const Load::Pool& pool = load.pool;
  Json settings = {{"kind", pool.kind},
                   {"core", pool.core},
                   {"max", pool.max},
                   {"keep_alive_ms", pool.keep_alive_ms},
                   {"allow_core_timeout", pool.allow_core_timeout},
                   {"queue", pool.queue},
                   {"capacity", pool.capacity.value_or(std::numeric_limits<int>::max())},
                   {"fair", pool.fair},
                   {"policy", pool.policy},
                   {"permits", Json::array()},
                   {"end", phase_ends(load).back()},
                   {"lead", kLead}};
  for (const Load::Semaphore& semaphore : load.semaphores)
    settings["permits"].push_back(semaphore.permits);
  for (const Load::Part& part : load.task)
    settings["holds"].push_back(part.holds ? static_cast<int>(*part.holds) : -1);
  return settings;
}

std::string batch_before(Nanos end, Arrivals& arrivals, std::size_t parts) {
  std::string line = std::to_string(end);
  for (; arrivals.time() < end; arrivals.advance()) {
    line += fmt::format(" {}", arrivals.time());
    for (std::size_t part = 0; part < parts; ++part) {
      line += fmt::format(" {}", arrivals.length_of(arrivals.number(), part));
    }
  }
  return line;
}

std::string ask(Process& player, const std::string& line) {
  Output answer = player.exchange(line, kAnswerLimit);
  if (answer.failure.empty()) return std::move(answer.out);
  throw SetupError(fmt::format("the JDK could not play the load: java {}\n{}", answer.failure,
                               abridged(answer.err, 2000)));
}

// False if those were the last.
bool record_events(const std::string& answer, Recorder& recorder) {
  std::istringstream words(answer);
  std::string state;
  words >> state;
  Event event;
  int kind = 0;
  while (words >> kind >> event.time >> event.arrival >> event.detail >> event.threads >>
         event.queue) {
    event.kind = static_cast<Event::Kind>(kind);
    recorder.record(event);
  }
  return state == "more";
}

}  // namespace

void check_fit_for_jdk(const Load& load) {
  if (load.pool.queue == "synchronous" && load.pool.policy == "discard_oldest") {
    throw SetupError(
        "--jdk cannot play discard_oldest on a synchronous queue: with nothing to drop, the JDK "
        "recurses until its stack overflows");
  }
  for (const Load::Phase& phase : load.traffic) {
    const double parts = phase.per_second * static_cast<double>(load.task.size());
    if (parts <= kMostPartsASecond) continue;
    throw SetupError(fmt::format(
        "--jdk plays up to {:.0f} parts of tasks a second, and this load has {:.0f}; divide its "
        "rates, and multiply its times, by the same number",
        kMostPartsASecond, parts));
  }
}

JdkRun play_on_jdk(const Command& player, const Load& load, std::uint64_t seed,
                   const OnPercent& on_percent) {
  Process process(player);
  const std::string runtime = split_lines(ask(process, settings_of(load).dump())).at(0);
  Recorder recorder(load, seed, on_percent);
  Arrivals arrivals(load, seed);
  bool has_more = true;
  for (Nanos end = kBatchLength; has_more && !recorder.has_stopped(); end += kBatchLength) {
    has_more = record_events(ask(process, batch_before(end, arrivals, load.task.size())), recorder);
  }
  return {runtime, recorder.result()};
}

}  // namespace poolprobe::load
