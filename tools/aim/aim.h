// `--diff`: fuzzing that aims at a change. docs/diff.md describes it.
//
// change.h reads the edits, from git or a patch. sources.h turns them into changed lines, each with
// the function or macro that outline.h finds around it. impact.h looks those up in a harness's line
// table, to say whether it can be affected and which lines to aim at. The lines go to libadarare.so
// in a file, and afterwards outcome.h replays the campaign to see which of them ran.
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
