// What the language's table says of steps and fields, from probes/traits.json.
#pragma once

#include <string>

#include "runner/outcome.hpp"

namespace poolprobe::runner::traits {

// Of a thread that is blocked in the step: "waits for gate go", or just "waits in shutdown".
std::string wait_in(const Json& step);

// How many times in a row the step may wait for its timeout.
int timeouts_of(const Json& step);

bool is_field(const std::string& name);
bool is_boolean(const std::string& field);

// The hook point without which the runner cannot know the field; empty if there is none.
std::string hook_needed_for(const std::string& field);

}  // namespace poolprobe::runner::traits
