// Writes out `repeat`, so that neither the later checks nor any runner needs to know of it.
#pragma once

#include "model/document.hpp"

namespace poolprobe::model {

// Gives the document its unrolled tree. Throws InputError.
Unrolling unroll(Document& document);

}  // namespace poolprobe::model
