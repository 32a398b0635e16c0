// juc with known variations, as a witness: what would a pool that differs in this way observe?
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/suite/result.hpp"

namespace poolprobe {

struct Variation {
  std::string name;
  std::string words;  // completes "the pool ..."
  std::string lack;   // what an adapter calls it, if a pool may lack it by design
};

// Places in variations().
using VariationSet = std::set<std::size_t>;

const std::vector<Variation>& variations();

// Runs the result's scenario on the varied juc, and judges it on the fields that the subject has.
Result run_varied(const VariationSet& set, const Result& like,
                  std::optional<std::uint32_t> jitter = std::nullopt);

// Makes a failure unsupported if its scenario needs what the subject says that it lacks by design.
// Throws SetupError for a lack that has no meaning.
void allow_for_lacks(Result& result);

}  // namespace poolprobe
