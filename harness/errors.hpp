// How a command ends.
#pragma once

#include <stdexcept>

namespace poolprobe {

inline constexpr int kExitAgreed = 0;
inline constexpr int kExitDiffered = 1;  // or a probe crashed or hung
inline constexpr int kExitBadInput = 2;  // or bad set-up, or nothing was compared

// Ends the command with kExitBadInput. what() gives the cause and what to do about it.
class SetupError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace poolprobe
