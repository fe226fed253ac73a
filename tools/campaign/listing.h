#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace adarare::campaign {

// A folder's entries by name; none if it is absent. Throws Error if it is there but unreadable.
std::vector<std::filesystem::directory_entry> list_folder(const std::filesystem::path& folder);

// A small text file's contents; empty if it is absent.
std::string text_or_nothing(const std::filesystem::path& file);

// When the file was last written, in Unix milliseconds; nothing if it is absent.
std::optional<int64_t> modified_ms(const std::filesystem::path& file);

}  // namespace adarare::campaign
