// What the fuzzer or a sanitizer would not see of the targets that a script has built.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/build/install.h"

namespace adarare::build {

// What adarare-clang-lto warned of in the log as it linked the targets. Nobody reads the log of a
// build that succeeds.
std::vector<std::string> wrappers_warnings(const std::filesystem::path& log,
                                           const Targets& targets);

// Removes from `out` and from `targets` those whose MSan reports would be false. Returns a warning
// for each.
std::vector<std::string> drop_misleading_msan_targets(const std::filesystem::path& out,
                                                      Targets& targets, const Toolchain& toolchain);

}  // namespace adarare::build
