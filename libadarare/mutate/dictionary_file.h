// Dictionaries as afl-fuzz takes them. An `argument` is what follows -x: FILE, FILE@LEVEL, or a
// FOLDER with one raw token in each file. Everything here throws Error if that cannot be read.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libadarare/mutate/dictionary.h"

namespace adarare::mutate {

inline constexpr size_t kMaxDictionaryFileSize = size_t{16} << 20;

struct DictionarySource {
  std::filesystem::path path;
  uint64_t level = 0;
  bool is_folder = false;
};

DictionarySource locate_dictionary(std::string_view argument);

// Returns a warning for each line or file that was skipped or mended.
std::vector<std::string> load_dictionary(std::string_view argument, Dictionary& into);

// The tokens of all the arguments, as the text of one file. Fuzzers differ in the dictionaries that
// they accept, but all read one that is nothing but escapes. Adds the first warnings to `notes`.
std::string portable_dictionary(const std::vector<std::string>& sources,
                                std::vector<std::string>& notes);

// The number of the first line on which afl-fuzz before 4.09c loops for ever: one with a raw tab,
// control character or non-ASCII byte in its value. `contents` are the bytes that it would read.
std::optional<size_t> line_that_hangs_old_afl(std::string_view contents, uint64_t level);

}  // namespace adarare::mutate
