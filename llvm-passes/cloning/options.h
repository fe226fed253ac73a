#pragma once

#include <cstdint>
#include <string>

#include "llvm-passes/points-to/points_to.h"

namespace adarare::cloning {

enum class Policy { kPredictive, kRandom, kTop, kBottom, kUniform, kOff };

// The ADARARE_CS_* settings. Their defaults are in the table of settings, not here.
struct Options {
  Policy policy{};
  std::string policy_name;
  // The budget is the smaller of these two.
  uint64_t most_edges = 0;
  double most_growth = 0;
  bool fill = false;
  points_to::Precision precision{};
  unsigned most_promoted_targets = 0;
  uint64_t seed = 0;
  std::string report_path;  // empty for no report
};

}  // namespace adarare::cloning
