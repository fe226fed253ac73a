#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace adarare::campaign {

// A folder's entries by name; none if it is absent. Throws Error if it is there but unreadable.
std::vector<std::filesystem::directory_entry> list_folder(const std::filesystem::path& folder);

// A small text file's contents; empty if it is absent.
std::string text_or_nothing(const std::filesystem::path& file);

}  // namespace adarare::campaign
