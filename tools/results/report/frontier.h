// Finds the places where the covered code ends, and ranks them by the code behind them.
#pragma once

#include <cstddef>
#include <vector>

#include "libadarare/binary/program_map.h"

namespace adarare::report {

// A branch that was reached but never taken, or a call of a function that never ran.
struct Blocker {
  const binary::Edge* reached = nullptr;  // A covered edge just before it.
  const binary::Edge* missed = nullptr;   // The first edge beyond it.
  bool is_call = false;
  size_t copies = 1;  // The functions that have this line, since it was inlined or is a template's.
  size_t edges = 0;   // Uncovered behind it, and behind no blocker ranked higher.
  std::vector<uint32_t> functions;  // That hold those edges, the one with most first.
};

// `covered` is indexed by edge id. An edge counts as covered if any of its copies is.
std::vector<Blocker> find_blockers(const binary::ProgramMap& map, const std::vector<bool>& covered,
                                   size_t most);

}  // namespace adarare::report
