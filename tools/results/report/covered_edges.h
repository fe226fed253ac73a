// Which program a campaign fuzzed, and which of its edges it covered.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/binary/program_map.h"
#include "tools/results/campaign/campaign.h"
#include "tools/results/report/parts.h"
#include "tools/results/status/status.h"

namespace adarare::report {

// Indexed by edge id.
using EdgeSet = std::vector<bool>;

// What a campaign wrote down about the edges that it covered in one build of its target.
struct Evidence {
  EdgeSet covered;
  bool was_fuzzed = false;   // This very build, since a rebuilt program numbers its edges anew.
  size_t witnesses = 0;      // The records that `covered` unites.
  bool is_complete = false;  // No find is missing from it.
};

Evidence gather_evidence(const campaign::Campaign& campaign, const status::Status& status,
                         const std::filesystem::path& program, size_t map_size);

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
