// Makes a finding as small as it can be while the JDK keeps one answer and the subject another.
#pragma once

#include "harness/fuzz/referee.hpp"

namespace poolprobe::fuzz {

struct Finding {
  Scenario scenario;
  Ruling ruling;
};

// The result has stood up to `proof`, as `found` must have.
Finding shrink(const Finding& found, const Referee& referee, const Effort& proof);

}  // namespace poolprobe::fuzz
