// Whether fuzzing took place, as the output folder shows it. A fuzzer's exit status does not tell.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "tools/results/gate/gate.h"
#include "tools/results/gate/outcome.h"

namespace adarare::gate {

// A value that changes when the harness is fuzzed, and is 0 if it never was.
int64_t mark_of_fuzzing(const Options& options, const harness::Request& request);

// Adds what the fuzzing left undone. `marks` are those of `harnesses` from before it. Returns, for
// each, whether it was fuzzed.
std::vector<bool> check_effort(const Options& options, const std::filesystem::path& out,
                               const std::vector<harness::Request>& harnesses,
                               const std::vector<int64_t>& marks, const Attempt& attempt,
                               Outcome& outcome);

}  // namespace adarare::gate
