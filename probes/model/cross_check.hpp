// The third check: every name that a scenario uses stands for something, so that a slip in one
// cannot quietly leave a body, a hook or a wait out of the run.
#pragma once

#include "model/document.hpp"
#include "model/survey.hpp"

namespace poolprobe::model {

// Throws InputError.
void cross_check(const Document& document, const Json& plain, const Survey& survey);

}  // namespace poolprobe::model
