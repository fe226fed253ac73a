// What a campaign wrote down about the edges that it covered in one build of its target.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "tools/results/campaign/campaign.h"
#include "tools/results/status/status.h"

namespace adarare::report {

// Indexed by edge id.
using EdgeSet = std::vector<bool>;

struct Evidence {
  EdgeSet covered;
  bool was_fuzzed = false;   // This very build, since a rebuilt program numbers its edges anew.
  size_t witnesses = 0;      // The records that `covered` unites.
  bool is_complete = false;  // No find is missing from it.
};

Evidence gather_evidence(const campaign::Campaign& campaign, const status::Status& status,
                         const std::filesystem::path& program, size_t map_size);

}  // namespace adarare::report
