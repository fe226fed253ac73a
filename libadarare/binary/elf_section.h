#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace adarare::binary {

// The contents of a section, or nothing if the file is not ELF (a script, say) or has no section of
// that name. Throws Error if the file cannot be read, or if the section lies outside it.
std::optional<std::string> read_elf_section(const std::filesystem::path& file,
                                            std::string_view name);

}  // namespace adarare::binary
