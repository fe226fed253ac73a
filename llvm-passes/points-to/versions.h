// Memory in SSA form: what the flow-sensitive stage adds to a program's constraints.

#pragma once

#include <vector>

#include "llvm-passes/points-to/locations.h"

namespace adarare::points_to {

// A version is what one cell holds at some points of the program.
struct Versions {
  // One access to one cell.
  struct Link {
    Location cell;
    uint32_t version = kNone;  // The one that a load reads or a store makes, if it is needed.
    // A store that overwrites the cell if it can point nowhere else keeps this version if it can.
    uint32_t overwritten = kNone;
  };

  uint32_t count = 0;
  std::vector<std::pair<uint32_t, uint32_t>> edges;  // The second includes the first.
  // Versions that hold whatever any linked store puts in a cell.
  std::vector<std::pair<Location, uint32_t>> unknown;
  std::vector<llvm::SmallVector<Link, 0>> links;  // By access.
};

}  // namespace adarare::points_to
