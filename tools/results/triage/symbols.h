// Turns addresses into source frames. A sanitizer would start llvm-symbolizer for every crash;
// here each address is looked up once.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <vector>

#include "tools/results/triage/crash_report.h"
#include "tools/results/triage/frames.h"

namespace adarare::triage {

// ASAN_SYMBOLIZER_PATH, or one on PATH, with or without a version in its name. Throws Error if
// there is none.
std::filesystem::path find_symbolizer();

// Every address gets at least one frame: several where functions were inlined, innermost first.
using Symbols = std::map<CodeAddress, std::vector<Frame>>;
Symbols symbolize(const std::filesystem::path& symbolizer, const std::set<CodeAddress>& addresses);

}  // namespace adarare::triage
