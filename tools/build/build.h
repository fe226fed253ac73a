// `adarare build`: runs one OSS-Fuzz style script for each instrumentation family.
//
// For each of families.h it copies the sources (source_tree.h) into a workspace.h, runs the script
// there with the variables of toolchain.h, and has install.h move the results to where layout.h
// says. The ensemble finds the builds through layout.h too. blind_spots.h and system_prefix.h find
// what the user should be warned of. coverage_record.h keeps what `adarare coverage` will need.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace adarare::build {

struct Job {
  std::vector<std::string> command;
  std::filesystem::path bin = "bin";
  std::filesystem::path source = ".";
  std::vector<std::string> families;  // empty for the default ones
};

// Returns the exit status. Throws Error for any failure but the script's own.
int build_families(const Job& job);

}  // namespace adarare::build
