// A validated load file: a pool, and the traffic to play on it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/scenario.hpp"

namespace poolprobe {

inline constexpr std::int64_t kMaxLoadTasks = 100'000'000;
inline constexpr std::int64_t kMaxLoadSeconds = 100'000'000;
inline constexpr std::size_t kMaxLoadPhases = 2000;
inline constexpr std::size_t kMaxLoadParts = 100;  // and semaphores

struct Load {
  // What a kind such as `cached` implies is filled in.
  struct Pool {
    std::string kind;
    int core = 0;
    int max = 0;
    std::int64_t keep_alive_ms = 0;
    bool allow_core_timeout = false;
    std::string queue;
    std::optional<int> capacity;  // none: unbounded
    bool fair = false;
    std::string policy;
  };

  struct Semaphore {
    std::string name;
    int permits = 0;
  };

  struct Phase {
    double seconds = 0;
    double per_second = 0;
    bool is_even = false;
  };

  struct Part {
    enum Spread { kFixed, kExponential, kLognormal };
    double ms = 0;
    Spread spread = kFixed;
    double sigma = 0;                  // of a lognormal part's logarithm
    std::optional<std::size_t> holds;  // an index of `semaphores`
  };

  std::string title;
  Pool pool;
  std::vector<Semaphore> semaphores;
  std::vector<Phase> traffic;
  std::vector<Part> task;
  std::optional<std::int64_t> bytes;
  std::optional<double> queue_budget_ms;
  double may_miss_percent = 0;
};

// Replaces what the file says of one key of the pool, or of one semaphore.
struct LoadSetting {
  enum Section { kPool, kSemaphores };
  Section section = kPool;
  std::string key;
  Json value;
};

// Throws InputError. `origin` stands for the file in messages, and is the default title.
Load parse_load(std::string_view text, const std::string& origin,
                const std::vector<LoadSetting>& settings = {});

std::string load_schema_text();

}  // namespace poolprobe
