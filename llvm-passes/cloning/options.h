#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "llvm-passes/points-to/points_to.h"

namespace adarare::cloning {

enum class Policy { kPredictive, kRandom, kTop, kBottom, kUniform, kOff };

// The size that the map may grow to. As it starts, this is ADARARE_CS_BUDGET=auto: the paper's map
// of 256K entries fits the L2 cache, and growth beyond a quarter costs more speed than it repays.
struct Budget {
  uint64_t most_edges = 262144;
  double most_growth = 1.25;
  uint64_t edges_always_added = 512;  // or a small program would have room for no clone at all

  uint64_t for_program(uint64_t edges) const {
    const double grown = std::max(most_growth * static_cast<double>(edges),
                                  static_cast<double>(edges + edges_always_added));
    return static_cast<uint64_t>(std::min(static_cast<double>(most_edges), grown));
  }
};

// The ADARARE_CS_* settings. Their defaults are in the table of settings, not here.
struct Options {
  Policy policy{};
  std::string policy_name;
  Budget budget;
  bool fill = false;
  points_to::Precision precision{};
  unsigned most_promoted_targets = 0;
  uint64_t seed = 0;
  std::string report_path;  // empty for no report
};

}  // namespace adarare::cloning
