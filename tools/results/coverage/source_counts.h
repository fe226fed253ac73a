// llvm-cov's counts, by their place in the source. llvm-cov exports a function once for each
// instantiation, and a header's static function once for each file that includes it. Here all of
// those are one function, with one set of branches.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "tools/build/coverage_record.h"
#include "tools/build/llvm_cov.h"
#include "tools/results/coverage/coverage.h"

namespace adarare::coverage {

struct Place {
  uint32_t line = 0;
  uint32_t column = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer.
  auto operator<=>(const Place&) const = default;
};

struct FunctionCounts {
  std::string symbol;
  uint32_t last_line = 0;
  uint64_t calls = 0;
  bool is_reachable = false;
};

// A condition in a macro is placed where the macro is used.
struct Condition {
  Place place;
  uint32_t expansion = 0;  // Which of its function's, or 0 for none.
  Place start;
  Place end;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer.
  auto operator<=>(const Condition&) const = default;
};

struct FileCounts {
  std::filesystem::path path;
  std::map<uint32_t, uint64_t> lines;
  std::map<Place, FunctionCounts> functions;
  std::map<Condition, std::array<uint64_t, 2>> conditions;  // How often it was true, and false.

  Figures figures() const;
};

// By label, and then by hash, since two scripts may have compiled different texts of one name.
using SourceCounts = std::map<std::pair<std::string, uint64_t>, FileCounts>;

struct Measured {
  build::LlvmCov::Paths objects;
  build::LlvmCov::Paths profiles;        // Raw ones, to be counted.
  build::LlvmCov::Paths other_profiles;  // Of the same program, for when there are none of those.
};

// A function is reachable if it has counters in a profile: see tools/cc/coverage.h.
SourceCounts count_source(const build::CoverageRecord& record, const Measured& measured);

void add_counts(const SourceCounts& more, SourceCounts& sum);

std::string lcov_tracefile(const SourceCounts& counts);

}  // namespace adarare::coverage
