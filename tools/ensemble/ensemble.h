// `adarare ensemble`: turns what the user asked for into a dispatch loop on real engines.
//
// run() checks the options, makes a job.h, chooses cores.h and takes the folder (claim.h).
// driver.h then steps dispatch/ in real time, while display.h shows it. The loop asks scheduling/
// which of engines/ runs next, and keeps its records in the files of store/.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/harness/harness.h"

namespace adarare::ensemble {

struct Options {
  std::vector<std::string> command_line;  // For the record.
  harness::Request harness;

  std::optional<int> workers;
  std::optional<int> max_instances;
  double turn_seconds = 120;
  std::optional<double> duration_seconds;
  std::optional<double> idle_seconds;

  std::vector<std::string> engines;  // Empty for all that can run.
  std::string scheduler = "carol";
  std::string ablation;
  std::optional<double> ridge;
  std::string reward = "coverage_interval";
  std::optional<uint64_t> seed;
};

// Runs until the time is up, coverage stalls or a signal comes. Throws Error if it cannot start or
// go on.
void run(const Options& options);

}  // namespace adarare::ensemble
