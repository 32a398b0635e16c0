#include "tools/load/reports/words.hpp"

#include <fmt/format.h>

#include <cmath>
#include <span>

#include "harness/system/text.hpp"

namespace poolprobe::load {
namespace {

struct Unit {
  const char* name;
  double size;
  double used_from;
};

std::string in_best_unit(double amount, std::span<const Unit> units) {
  const Unit* best = &units.front();
  for (const Unit& unit : units) best = amount >= unit.used_from ? &unit : best;
  return figure(amount / best->size) + " " + best->name;
}

std::string threads_text(const Load::Pool& pool) {
  if (pool.max == std::numeric_limits<int>::max())
    return fmt::format("{} or more threads", pool.core);
  if (pool.core == pool.max) return counted(pool.core, "thread");
  return fmt::format("{} to {} threads", pool.core, pool.max);
}

}  // namespace

std::string grouped(std::int64_t number) {
  std::string text = std::to_string(number);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, ",");
  return text;
}

std::string figure(double number) {
  if (number >= 1e15) return fmt::format("{:.0f}", number);
  if (number >= 100 || number <= 0) return grouped(std::llround(number));
  std::string text =
      fmt::format("{:.{}f}", number, 2 - static_cast<int>(std::floor(std::log10(number))));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string percent_text(double percent) { return figure(percent) + "%"; }

std::string time_text(double seconds) {
  constexpr Unit kUnits[] = {{"ms", 0.001, 0},
                             {"s", 1, 1},
                             {"min", 60, 120},
                             {"h", 3600, 7200},
                             {"days", 86'400, 259'200}};
  return in_best_unit(seconds, kUnits);
}

std::string bytes_text(double bytes) {
  constexpr Unit kUnits[] = {
      {"B", 1, 0}, {"kB", 1e3, 1e3}, {"MB", 1e6, 1e6}, {"GB", 1e9, 1e9}, {"TB", 1e12, 1e12}};
  return in_best_unit(bytes, kUnits);
}

std::string value_text(const LoadSetting& setting) {
  return setting.value.is_string() ? setting.value.get<std::string>() : setting.value.dump();
}

std::string settings_text(const std::vector<LoadSetting>& settings) {
  std::string text;
  for (const LoadSetting& setting : settings) {
    text += (text.empty() ? "" : " ") + setting.key + "=" + value_text(setting);
  }
  return text;
}

std::string pool_text(const Load& load) {
  const Load::Pool& pool = load.pool;
  std::string text = threads_text(pool);
  if (pool.kind != "thread_pool") {
    text += fmt::format(" in a {} pool", pool.kind);
  } else {
    text += fmt::format(", {}{} queue", pool.capacity ? "" : "unbounded ", pool.queue);
    if (pool.capacity > 0) text += " of " + grouped(*pool.capacity);
    if (pool.capacity) text += ", policy " + pool.policy;
  }
  for (const Load::Semaphore& semaphore : load.semaphores) {
    text += fmt::format(", {} of {}", counted(semaphore.permits, "permit"), semaphore.name);
  }
  return text;
}

}  // namespace poolprobe::load
