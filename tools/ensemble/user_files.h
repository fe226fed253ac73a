// The files that the user names: the target and the seeds. Each function throws Error.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace adarare::ensemble {

// Absolute, but with links left alone, because a program may act on the name that it is run by.
std::filesystem::path find_target(const std::string& name);

// The file itself, or every file below the folder, in order. Hidden ones and `out` are left out.
// Links are followed, and no folder is read twice.
std::vector<std::filesystem::path> list_seeds(const std::filesystem::path& seeds,
                                              const std::filesystem::path& out);

}  // namespace adarare::ensemble
