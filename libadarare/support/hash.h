// 64-bit XXH3, whose values are fixed for good, so they may be stored. Not for secrets.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace adarare {

uint64_t hash_bytes(std::string_view bytes);

// Equals hash_bytes of the contents. Throws Error if the file cannot be read.
uint64_t hash_file(const std::filesystem::path& path);

}  // namespace adarare
