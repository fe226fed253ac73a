// A harness, as the ensemble's engines and replays are told of it.
#pragma once

#include <filesystem>
#include <vector>

#include "libadarare/exec/target.h"
#include "tools/ensemble/engines/catalogue.h"
#include "tools/harness/harness.h"

namespace adarare::ensemble {

engines::Job job_for(const harness::Harness& harness);

// What the run is to take in. Throws Error if it could not start from them.
std::vector<std::filesystem::path> seeds_for(const harness::Request& request,
                                             const harness::Harness& harness);

// One of the job's builds.
exec::Target target_of(const engines::Job& job, const std::filesystem::path& program);

// Stores what a later triage needs to run the target in the same way.
void record_job(const std::filesystem::path& out, const engines::Job& job);

}  // namespace adarare::ensemble
