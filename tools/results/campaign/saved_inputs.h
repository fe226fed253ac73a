// The inputs that a campaign saved.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/results/campaign/campaign.h"

namespace adarare::campaign {

struct SavedInput {
  std::filesystem::path path;
  std::string instance;  // Empty for an ensemble's seed. In a share folder, the node.
  uint64_t size = 0;
  int64_t modified_ms = 0;  // Unix time, which copying a folder may have changed.
  // From the name that afl-fuzz gave the file, or from an ensemble's list of inputs.
  std::optional<uint64_t> run_time_ms;  // The instance's or the ensemble's, summed over resumes.
  std::optional<int> signal;
};

// The files in every instance's crashes/ and in the dated folders into which resumes moved earlier
// ones, or in an ensemble's one shared folder, without README.txt and hidden files: by instance,
// and then in the order of the runs and of the names. The same bytes may be there more than once.
std::vector<SavedInput> saved_crashes(const Campaign& campaign);
std::vector<SavedInput> saved_hangs(const Campaign& campaign);

// Every instance's queue/, or an ensemble's corpus/.
std::vector<SavedInput> saved_corpus(const Campaign& campaign);

}  // namespace adarare::campaign
