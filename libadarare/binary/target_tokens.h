#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace adarare::binary {

// The constants that a program built with adarare-clang-lto compares its input with: sorted,
// distinct, and 1 to 128 bytes each. Empty for a file that is not ELF or has no token section.
// Throws Error for a file that cannot be opened, and for a damaged or newer section.
std::vector<std::string> read_target_tokens(const std::filesystem::path& program);

// The same from the section's contents. `program` is only for messages.
std::vector<std::string> parse_target_tokens(std::string_view section,
                                             const std::filesystem::path& program);

}  // namespace adarare::binary
