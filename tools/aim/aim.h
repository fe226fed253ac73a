// `--diff`: fuzzing that aims at a change.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "tools/harness/harness.h"

namespace adarare::aim {

using Fuzz = std::function<int(const std::vector<harness::Request>&)>;

// Calls `fuzz` with the harnesses that can reach the change, unless none can, and then says which
// changed lines ran. Returns its exit status.
int fuzz_change(const std::string& revision_or_patch, const std::filesystem::path& out,
                const std::vector<harness::Request>& harnesses, const Fuzz& fuzz);

}  // namespace adarare::aim
