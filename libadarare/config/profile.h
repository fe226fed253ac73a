// A profile is a file of NAME=value lines, as a shell would source it. Nothing in it is expanded
// or run.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace adarare::config {

struct Assignment {
  std::string name;
  std::string value;
  std::string place;  // FILE:LINE
};

// Throws Error at the first line that is not an assignment. `file` only labels the places.
std::vector<Assignment> parse_profile(std::string_view contents, std::string_view file);

// The profiles in the folder, sorted.
std::vector<std::string> profile_names(const std::filesystem::path& folder);

// Reads the profile of that name in the folder or, if there is none, the file at that path.
std::vector<Assignment> read_profile(std::string_view name_or_path,
                                     const std::filesystem::path& folder);

// Where the profiles that ship with the product are.
std::filesystem::path installed_profiles();

}  // namespace adarare::config
