// Which changed lines a campaign ran, found by replaying what it saved.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/aim/impact.h"

namespace adarare::aim {

struct Aimed {
  harness::Request harness;
  Impact impact;
};

// A few lines of text. A harness that cannot be replayed is told of through `say`.
std::string describe_outcome(const std::vector<Subject>& subjects, const std::vector<Aimed>& fuzzed,
                             const std::filesystem::path& out, const harness::Say& say);

}  // namespace adarare::aim
