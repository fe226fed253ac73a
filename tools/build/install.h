// Moves what a script left in $OUT to its place in the output folder.
#pragma once

#include <set>

#include "tools/build/toolchain.h"

namespace adarare::build {

// Paths relative to $OUT.
using Targets = std::set<std::filesystem::path>;

// The programs in `out` that hold the family's runtime. Throws Error if one holds another family's
// objects, since it would run but mislead its engine.
Targets find_targets(const std::filesystem::path& out, Family family);

// Installs the targets and all that lies beside them, such as dictionaries and seed archives. Each
// file replaces its namesake in one step, so a campaign may be running it. Other files stay.
void install(const std::filesystem::path& out, const std::filesystem::path& bin, Family family,
             const Toolchain& toolchain);

}  // namespace adarare::build
