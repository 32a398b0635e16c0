// The few differences that explain a subject's failures.
#pragma once

#include <string>
#include <vector>

#include "harness/suite/result.hpp"

namespace poolprobe {

struct Cause {
  std::string name;
  std::string words;             // completes "the pool ..."
  std::vector<std::string> ids;  // the failures that it has a part in; the smallest first
};

struct Causes {
  std::vector<Cause> found;              // the one with most failures first
  std::vector<std::string> unexplained;  // the smallest first
  std::size_t explained = 0;             // a failure may need several causes at once
};

// A cause is claimed for a failure only if juc, with that variation and perhaps others, gives the
// subject's very observations, and does not without it. Sets each result's `cause`. `is_whole` says
// that no scenario was left out, and `jobs` is as for parallelism().
Causes find_causes(std::vector<Result>& results, bool is_whole, unsigned jobs);

}  // namespace poolprobe
