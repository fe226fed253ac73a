// An outcome in the formats that CI services show.
#pragma once

#include <filesystem>
#include <string>

#include "tools/results/gate/outcome.h"

namespace adarare::gate {

// SARIF 2.1.0, with paths from `repository`. A frame outside it has only its function's name.
std::string sarif_report(const Outcome& outcome, const std::filesystem::path& repository);

// A case for each harness, and one more if there are problems that belong to none.
std::string junit_report(const Outcome& outcome);

}  // namespace adarare::gate
