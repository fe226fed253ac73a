// A project's output folder. Each harness has an ensemble's folder within it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace adarare::store {

constexpr const char* kProjectFile = ".adarare_project.json";

bool is_project(const std::filesystem::path& out);

// `name` is the program's path below BIN.
inline std::filesystem::path harness_folder(const std::filesystem::path& out,
                                            const std::string& name) {
  return out / "harnesses" / name;
}

// The names of the harnesses that have a folder, in order.
std::vector<std::string> started_harnesses(const std::filesystem::path& out);

}  // namespace adarare::store
