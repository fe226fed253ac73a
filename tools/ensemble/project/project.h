// `adarare project`: fuzzes many harnesses on the same cores.
//
// discovery.cpp finds them. Each has an ensemble of its own, which works only on the workers that
// lender.h lends it, as scheduling/rota.h decides. store/project.h has the project's own files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/ensemble/options.h"
#include "tools/ensemble/share/folder.h"

namespace adarare::project {

struct Options {
  // Of its request, `out` is the project's folder, and `seeds` has a folder for each harness. Its
  // scheduler chooses among the harnesses.
  ensemble::Options common{.scheduler = "yield"};
  std::filesystem::path bin;
  std::vector<std::string> patterns;  // Of the names to fuzz; empty for all.
  bool has_fixed_turn = false;
  bool keeps_stdout_clear = false;
};

// By name. Throws Error if there is none, or for a bad option. Writes nothing.
std::vector<harness::Request> find_harnesses(const Options& options);

// What a share folder knows the project by: every program in BIN, chosen or not. Call
// find_harnesses() first.
share::Identity identity_of(const Options& options);

// Runs until the time is up or a signal comes. Returns false if a harness could not be fuzzed.
// Throws Error if the project itself cannot start or go on.
bool run(const Options& options, const std::vector<harness::Request>& harnesses);

}  // namespace adarare::project
