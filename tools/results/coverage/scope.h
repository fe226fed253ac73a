// Which of the compiled files count.
#pragma once

#include <string>
#include <vector>

#include "tools/results/coverage/source_counts.h"

namespace adarare::coverage {

// Removes the files that the user excludes, the harnesses and the project's tests, and returns
// them. Warns of a pattern that matches nothing, and throws Error if no file is left.
std::vector<LeftOut> leave_out_files(SourceCounts& counts, const Options& options,
                                     std::vector<std::string>& warnings);

}  // namespace adarare::coverage
