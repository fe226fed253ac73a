// The file of source lines that ADARARE_AIM names, and that `--diff` writes. docs/diff.md describes
// it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "libadarare/binary/line_table.h"

namespace adarare::schedule {

inline constexpr const char* kAimSetting = "ADARARE_AIM";

struct AimedLines {
  std::string path;  // the end of a path in the line table, or all of it
  uint32_t first = 0;
  uint32_t last = 0;
};

// Throws Error if the file cannot be read, is malformed or is newer.
std::vector<AimedLines> read_aimed_lines(const std::filesystem::path& file);
void write_aimed_lines(const std::filesystem::path& file, std::span<const AimedLines> lines);

// The code of those lines in one program, sorted.
std::vector<binary::LineTable::Spot> find_spots(const binary::LineTable& table,
                                                std::span<const AimedLines> lines);

}  // namespace adarare::schedule
