// A scenario being written down, whatever its shape.
#pragma once

#include <string>
#include <vector>

#include "harness/fuzz/dice.hpp"
#include "model/scenario.hpp"

namespace poolprobe::fuzz {

// A wait that never runs out.
inline constexpr int kHourMs = 3'600'000;

inline Json step_of(const char* action) { return {{"do", action}}; }
inline Json step_of(const char* action, const char* key, Json value) {
  return {{"do", action}, {key, std::move(value)}};
}

inline Json with(Json step, const char* key, Json value) {
  step[key] = std::move(value);
  return step;
}

using Steps = Json::array_t;

inline Json repeated(int times, Steps steps, int from = 1, int by = 1) {
  return {
      {"do", "repeat"}, {"times", times}, {"steps", std::move(steps)}, {"from", from}, {"by", by}};
}

struct Sheet {
  Sheet(std::uint64_t seed, std::uint64_t number) : dice(seed, number) {}

  Dice dice;
  Json scenario = Json::object();

  // `step` with a fresh "as".
  Json recorded(Json step) {
    step["as"] = step["do"].get<std::string>() + std::to_string(++records_);
    return step;
  }

  std::string fresh_name(const char* stem) { return stem + std::to_string(++names_); }

  // These add a step of main.
  void add(Json step) { scenario["steps"].push_back(std::move(step)); }
  void record(Json step) { add(recorded(std::move(step))); }
  void look_at(const std::vector<std::string>& fields) { record(step_of("observe", "of", fields)); }
  std::string spawn(Steps steps) {
    std::string name = fresh_name("T");
    add({{"do", "spawn"}, {"thread", name}, {"steps", std::move(steps)}});
    return name;
  }

 private:
  int records_ = 0;
  int names_ = 0;
};

}  // namespace poolprobe::fuzz
