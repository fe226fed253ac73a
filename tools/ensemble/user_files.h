// The files that the user names: the target and the seeds. Each function throws Error.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace adarare::ensemble {

// Absolute, but with links left alone, because the other builds are found beside it.
std::filesystem::path find_target(const std::string& name);

// The file itself, or every file below the folder, in order. Hidden ones and `out` are left out.
std::vector<std::filesystem::path> list_seeds(const std::filesystem::path& seeds,
                                              const std::filesystem::path& out);

}  // namespace adarare::ensemble
