// `adarare coverage`: how much of the source a campaign's corpus runs. docs/coverage.md describes
// it.
//
// builds.h finds each harness's coverage build, and replay.h runs the corpus on it. llvm-cov turns
// each harness's profile, and the libraries with no profile, into the counts of source_counts.h,
// which are added up. What scope.h keeps of them becomes a Measurement, which stored.cpp keeps in
// the campaign's folder and text.cpp prints.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/results/campaign/campaign.h"

namespace adarare::coverage {

struct Options {
  std::filesystem::path folder;
  std::vector<std::string> target;  // In place of the one that the folder names.
  std::vector<std::string> exclude;
  std::vector<std::string> include;
  std::filesystem::path lcov;
  std::optional<int64_t> timeout_ms;
  size_t jobs = 1;
  bool json = false;
};

void measure_coverage(const Options& options);

struct Count {
  uint64_t covered = 0;
  uint64_t total = 0;
};

struct Figures {
  Count lines;
  Count functions;
  Count branches;  // Each condition has two.
};

struct FileFigures {
  std::string file;
  Figures figures;
};

// Its totals are those of the whole campaign.
struct HarnessFigures {
  std::string name;
  uint64_t inputs = 0;
  uint64_t crashed = 0;
  uint64_t hung = 0;
  Figures figures;
};

struct UnreachableFunction {
  std::string function;
  std::string file;
  uint32_t line = 0;
  uint64_t lines = 0;
};

struct LeftOut {
  std::string file;
  std::string reason;  // "harness", "tests" or "excluded"
};

// All its text is printable().
struct Measurement {
  int64_t unix_ms = 0;
  std::string corpus;  // Changes when an input is added or removed.
  Figures total;
  std::vector<HarnessFigures> harnesses;
  std::vector<FileFigures> files;                // The most uncovered lines first.
  std::vector<UnreachableFunction> unreachable;  // The largest first.
  uint64_t unreachable_lines = 0;
  std::vector<LeftOut> left_out;
  std::vector<std::string> warnings;
};

// What was last measured of a campaign of any kind, a project's harness included. Throws Error if
// the file is damaged or newer.
std::optional<Measurement> read_stored(const campaign::Campaign& campaign);

// Whether the corpus has changed since.
bool is_outdated(const Measurement& measurement, const campaign::Campaign& campaign);

}  // namespace adarare::coverage
