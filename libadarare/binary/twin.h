// A twin is a program or shared library linked a second time, with AddressSanitizer and without
// coverage. It is kept inside the first, so it goes wherever that file goes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace adarare::binary {

inline constexpr size_t kLargestTwin = size_t{4} << 30;

// The contents of the section for a twin with these bytes. They are compressed, which also keeps
// afl-fuzz from finding the twin's marks and taking the program itself for a sanitized one.
std::string pack_twin(std::string_view twin);

// Throws Error if the section is damaged or too new. `program` is for the message.
std::string unpack_twin(std::string_view section, const std::filesystem::path& program);

// Throws Error if the file cannot be read.
bool has_twin(const std::filesystem::path& program);

// Writes the program's twin to `file`, ready to run. Returns false if it has none.
bool extract_twin(const std::filesystem::path& program, const std::filesystem::path& file);

}  // namespace adarare::binary
