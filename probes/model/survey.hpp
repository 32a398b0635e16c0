// The second check: each step and hook against the place where it stands and the pool it acts on.
// On the way it notes every name, for the third check.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/document.hpp"

namespace poolprobe::model {

// Here a pool is known by its key under "pools", and the main pool by the empty string.
struct Mention {
  unsigned roles = 0;
  const Node* name = nullptr;
  std::string_view pool;
  std::string_view within;  // the task that must start for the step to be reached, if any
};

struct Survey {
  std::vector<Mention> mentions;
  std::map<std::string, Recorder> recorders;
  std::set<std::string_view> pools_requeued_to;
  bool has_race = false;
};

// `plain` is the result of check_shape. Throws InputError. The survey points into `document`.
Survey survey_steps(const Document& document, const Json& plain, const Unrolling& unrolling);

// The pool that a step or hook acts on.
std::string_view pool_of(const Node& node);
std::string describe_pool(std::string_view pool);

// The members or items of a top-level key, which may be absent.
const std::vector<Node>& section(const Document& document, std::string_view key);

}  // namespace poolprobe::model
