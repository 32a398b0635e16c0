// Writes out `repeat`, so that neither the later checks nor any runner needs to know of it.
#pragma once

#include "model/document.hpp"

namespace poolprobe::model {

// Whether the scenario, whose shape is right, has anything to unroll. In one that has not, `{i}` is
// just part of a name.
bool needs_unrolling(const Document& document);

// Gives the document its unrolled tree. Throws InputError.
Unrolling unroll(Document& document);

}  // namespace poolprobe::model
