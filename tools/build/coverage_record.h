// What `adarare coverage` needs to know of a coverage build, once its workspace has gone.
//
// A program holds the coverage mappings of only the objects that were linked into it. So those of
// every library that the script built are kept, with the sources that the script made or changed.
// Each run of a script has one folder of them, since several scripts may share an output folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/build/install.h"

namespace adarare::build {

struct CompiledSource {
  std::string label;           // Below the source folder, $WORK or $OUT; or else absolute.
  std::filesystem::path path;  // The user's own file, or else the copy that was kept.
  uint64_t hash = 0;           // Of the text that was compiled.
};

struct CoverageRecord {
  std::filesystem::path folder;
  std::filesystem::path llvm_programs;
  std::vector<std::filesystem::path> libraries;  // The objects and shared libraries that were kept.
  std::vector<std::filesystem::path> shared_libraries;  // Those installed beside the programs.
  // By the names that the mappings give them. System headers are not among them.
  std::map<std::string, CompiledSource> sources;
};

struct BuiltTree {
  std::filesystem::path users_sources;
  std::filesystem::path workspace;  // It has src/, work/ and out/.
  std::filesystem::path installed;  // The family's folder, which already has the targets.
};

// Also removes the records whose targets have all been replaced. Throws Error if llvm-cov fails.
void keep_coverage_record(const BuiltTree& tree, const Targets& targets,
                          const std::filesystem::path& llvm_programs);

// The record of a program in the coverage family's folder, unless it is not the program that was
// installed there. Throws Error if a record is damaged or newer.
std::optional<CoverageRecord> find_coverage_record(const std::filesystem::path& program);

}  // namespace adarare::build
