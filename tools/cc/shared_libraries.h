// Edge ids across shared libraries.
//
// AFL++ numbers each link's edges from the start of the map, and the program alone sets the map's
// size. So a library's edges collide with the program's, and those past its end are never seen.
// AFL++'s cure is for the user to add up the edges and set AFL_LLVM_LTO_STARTID for each link. The
// libraries' program maps let the shim do that.
#pragma once

#include <vector>

#include "tools/cc/link_inputs.h"

namespace adarare::cc {

// Makes this link's ids start after those of the shared libraries among its inputs, unless the user
// has chosen the start. Tells the user if two of the libraries collide with each other.
void start_ids_after_libraries(const std::vector<LinkInput>& inputs);

}  // namespace adarare::cc
