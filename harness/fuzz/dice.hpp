// Random choices that are the same with every compiler and standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace poolprobe::fuzz {

// The standard fixes the engine and its seeding, but not the distributions, so none is used. Nor
// does it fix the order of a call's arguments: never roll twice in one argument list.
class Dice {
 public:
  Dice(std::uint64_t seed, std::uint64_t number) {
    std::seed_seq words{seed, seed >> 32, number, number >> 32};
    engine_.seed(words);
  }

  // Both ends included.
  int between(int low, int high) {
    return low + static_cast<int>(engine_() % static_cast<std::uint64_t>(high - low + 1));
  }

  bool percent(int chance) { return between(1, 100) <= chance; }

  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[index_below(choices.size())];
  }

  template <typename T>
  T& one_of(std::vector<T>& choices) {
    return choices[index_below(choices.size())];
  }

 private:
  int index_below(std::size_t size) { return between(0, static_cast<int>(size) - 1); }

  std::mt19937_64 engine_;
};

}  // namespace poolprobe::fuzz
