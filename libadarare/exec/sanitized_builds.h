// The builds of a program that see the errors which it survives: its twin, and the sanitizers'
// families of `adarare build`.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "libadarare/exec/target.h"

namespace adarare::exec {

struct SanitizedBuild {
  std::string name;            // "twin", or a family: "asan", "ubsan" or "msan".
  std::filesystem::path file;  // The family's program, or the program that holds the twin.

  bool is_twin() const { return name == "twin"; }
  bool is_ubsan() const { return name == "ubsan"; }
};

// By the name under which the program asks for each. A program that is linked statically would run.
std::map<std::string, std::filesystem::path> shared_libraries(const Target& target);

// Whether the program was itself built with ASan or MSan.
bool checks_memory(const std::filesystem::path& program);

// The most telling first. The twin is left out beside an `asan` family, which sees all that it
// does. Runs and writes nothing. Throws Error if the program cannot be read.
std::vector<SanitizedBuild> find_sanitized_builds(const std::filesystem::path& program);

// `target` with that build for its program. A twin is written into `folder` under the program's
// name, beside the twins of its shared libraries, and the folder must outlast the result. Throws
// Error if that fails.
Target sanitized_target(const Target& target, const SanitizedBuild& build,
                        const std::filesystem::path& folder);

}  // namespace adarare::exec
