#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "libadarare/binary/comparison_format.h"

namespace adarare::binary {

struct ComparisonSite {
  ComparisonKind kind = ComparisonKind::kEqual;
  uint8_t width = 0;  // of an integer, in bytes: 1, 2, 4 or 8
  bool is_signed = false;
  bool right_is_constant = false;
  std::vector<uint64_t> cases;  // of a switch: rising, and extended with zeros
  bool is_real = false;         // The integers are the bits of floats or doubles.
  SiteRole role = SiteRole::kTest;
  // Of a table: its entries, in one numbering of those of all tables.
  uint32_t first_entry = 0;
  uint32_t entries = 0;

  bool is_probe() const { return role != SiteRole::kTest; }
};

struct ComparisonTable {
  struct Library {
    uint64_t key = 0;
    uint32_t first_site = 0;
  };

  uint64_t key = 0;
  size_t segment_size = 0;            // of the memory that the program expects to be given
  std::vector<ComparisonSite> sites;  // a record's `site` is an index into this
  bool has_gauges = false;            // and room for libraries, as from format 3 on
  std::vector<Library> libraries;     // whose sites follow the program's own

  // Of the program itself. They come first, and only they are in its line table.
  size_t own_tests() const;
  // Returns false, and adds nothing, if there is no room.
  bool add_library(const ComparisonTable& library);
};

// Nothing for a file that is not ELF or has no table. Throws Error for a file that cannot be read,
// and for a damaged or newer table.
std::optional<ComparisonTable> read_comparison_table(const std::filesystem::path& program);

// The same from the section's contents. `program` is only for messages.
ComparisonTable parse_comparison_table(std::string_view section,
                                       const std::filesystem::path& program);

}  // namespace adarare::binary
