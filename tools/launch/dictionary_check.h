#pragma once

#include <filesystem>
#include <string>

namespace adarare::launch {

// afl-fuzz reads -x files itself, and only as plain text with LF or CRLF line ends. Returns what to
// give it after -x: `argument`, or a plain copy in memory of a file that it would misread or of a
// pipe. Throws Error if the dictionary cannot be read, or would hang this afl-fuzz.
std::string dictionary_for_afl(const std::string& argument, const std::filesystem::path& afl_fuzz);

}  // namespace adarare::launch
