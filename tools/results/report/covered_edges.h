// Which program a campaign fuzzed, and which of its edges it covered.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "libadarare/binary/program_map.h"
#include "tools/results/report/evidence.h"
#include "tools/results/report/parts.h"

namespace adarare::report {

struct CoveredEdges {
  std::filesystem::path program;
  binary::ProgramMap map;
  EdgeSet covered;
  std::string source;  // "recorded" or "replay"
};

// Nothing if it cannot be known; `notices` then gets the reason. It runs a program only if the
// options allow that, and throws Error if that fails.
std::optional<CoveredEdges> find_covered_edges(const campaign::Campaign& campaign,
                                               const status::Status& status, const Options& options,
                                               Json& notices);

// Likewise for an ensemble's context-sensitive build, from records alone.
std::optional<CoveredEdges> find_covered_clones(const campaign::Campaign& ensemble,
                                                const status::Status& status, Json& notices);

}  // namespace adarare::report
